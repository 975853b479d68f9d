# Who is alive. Each process of a session holds a file named SESSION~ROLE~PID open for itself alone, and the
# system lets go of it however that process ends. $t.session is the session's path, and the start of its files' names.

function Open-PidFile([string]$role) {
  $pidFile = "$($t.session)~$role~$PID"
  Invoke-WithRetry $pidFile { [IO.File]::Open($pidFile, 'OpenOrCreate', 'Write', 'None') }
}

function Close-PidFile([IO.FileStream]$pidFile) {
  $pidFile.Dispose()
  Remove-Quietly $pidFile.Name
}

function Test-PidFileOpen([string]$pidFile) {
  try { (Open-Shared $pidFile).Dispose() } catch { return Test-Busy $_ }
  $false
}

# Takes a session's path, with or without ~ROLE.
function Get-LivePidFiles([string]$session) {
  foreach ($pidFile in Find-Entries ([IO.Path]::GetDirectoryName($session)) "$([IO.Path]::GetFileName($session))~*") {
    if (Test-PidFileOpen $pidFile) { $pidFile }
  }
}
