# Installs unlose on Windows, as one file in %LOCALAPPDATA%\Programs\unlose, and puts it on your Path.
#
# UNLOSE_INSTALL_DIR names another folder, which is not put on the Path. A folder on another disk
# spares the disk that a deleted file may still be on.

# The block keeps these settings out of the session that runs the script.
& {
    $ErrorActionPreference = 'Stop'
    $ProgressPreference = 'SilentlyContinue'

    [string] $release = '@RELEASE_URL@'
    # Windows on ARM runs this one too.
    [string] $name = 'unlose-x86_64-pc-windows-msvc.exe'
    [string] $folder = $env:UNLOSE_INSTALL_DIR
    if (-not $folder) { $folder = Join-Path $env:LOCALAPPDATA 'Programs\unlose' }

    $folder = (New-Item -ItemType Directory -Force -Path $folder).FullName
    [string] $download = Join-Path $folder 'unlose.download'
    [string] $program = Join-Path $folder 'unlose.exe'
    try {
        [Net.WebClient] $web = New-Object Net.WebClient
        [string[]] $sums = $web.DownloadString("$release/SHA256SUMS") -split '\r?\n'
        $web.DownloadFile("$release/$name", $download)
        [string] $sum = (Get-FileHash -LiteralPath $download -Algorithm SHA256).Hash
        if ($sums -notcontains "$sum  $name") {
            throw 'unlose was not installed: the download is damaged. Try again.'
        }
        Move-Item -Force -LiteralPath $download -Destination $program
    } finally {
        Remove-Item -Force -LiteralPath $download -ErrorAction SilentlyContinue
    }

    if ($env:UNLOSE_INSTALL_DIR) {
        Write-Output "Installed. Now run: & `"$program`""
        return
    }
    # Read from the registry as it is stored, so that entries such as %USERPROFILE%\bin stay so.
    [string] $path = (Get-Item 'HKCU:\Environment').GetValue('Path', '', 'DoNotExpandEnvironmentNames')
    if (($path -split ';') -notcontains $folder) {
        Set-ItemProperty 'HKCU:\Environment' 'Path' "$path;$folder".TrimStart(';') -Type ExpandString
        # Setting any variable this way tells running programs that the environment has changed.
        [Environment]::SetEnvironmentVariable('UNLOSE_INSTALLING', $null, 'User')
    }
    $env:Path += ";$folder"
    Write-Output 'Installed. Now run: unlose'
}
