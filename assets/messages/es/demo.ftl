### Spanish, written by a language model. Corrections from native speakers are welcome.

demo-failed = No se pudo preparar la demostración en la carpeta temporal: { $reason }
demo-over = Era un accidente inventado y ya no queda nada de él. Ejecuta “unlose” para ver tus propios archivos.
demo-tip = Nada de esto es real. Prueba Enter sobre un archivo, escribe «contraction» para buscar, o pulsa Tab para deshacer un paso.
