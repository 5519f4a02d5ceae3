output-failed = The output could not be written: { $reason }
