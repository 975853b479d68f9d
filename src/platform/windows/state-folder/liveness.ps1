# Who is alive. Each process of a session holds a file named SESSION~ROLE~PID open for itself alone, and the
# system lets go of it however that process ends. $t.me is the session's path, and the start of its files' names.

function Open-Sign([string]$role) {
  $sign = "$($t.me)~$role~$PID"
  Invoke-Patiently $sign { [IO.File]::Open($sign, 'OpenOrCreate', 'Write', 'None') }
}

function Close-Sign([IO.FileStream]$sign) {
  $sign.Dispose()
  Remove-Quietly $sign.Name
}

function Test-Held([string]$sign) {
  try { (Open-Shared $sign).Dispose() } catch { return Test-Busy $_ }
  $false
}

# Takes a session's path, with or without ~ROLE.
function Get-Living([string]$session) {
  foreach ($sign in Find-Entries ([IO.Path]::GetDirectoryName($session)) "$([IO.Path]::GetFileName($session))~*") {
    if (Test-Held $sign) { $sign }
  }
}
