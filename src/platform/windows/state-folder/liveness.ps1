# Tells which sessions are alive. Each process of a session keeps a pid file named SESSION~ROLE~PID open
# exclusively. Windows closes the file however the process ends, so a file that can be opened belongs to a dead
# process.

# Creates this process's pid file for a role, and returns the open stream.
function Open-PidFile([string]$role) {
  $pidFile = "$($t.session)~$role~$PID"
  Invoke-WithRetry $pidFile { [IO.File]::Open($pidFile, 'OpenOrCreate', 'Write', 'None') }
}

# Closes and removes a pid file.
function Close-PidFile([IO.FileStream]$pidFile) {
  $pidFile.Dispose()
  Remove-Quietly $pidFile.Name
}

# Whether the process of this pid file is still running.
function Test-PidFileOpen([string]$pidFile) {
  try { (Open-Shared $pidFile).Dispose() } catch { return Test-Busy $_ }
  $false
}

# Takes a session's path, with or without ~ROLE, and returns the pid files of its running processes.
function Get-LivePidFiles([string]$session) {
  foreach ($pidFile in Find-Entries ([IO.Path]::GetDirectoryName($session)) "$([IO.Path]::GetFileName($session))~*") {
    if (Test-PidFileOpen $pidFile) { $pidFile }
  }
}
