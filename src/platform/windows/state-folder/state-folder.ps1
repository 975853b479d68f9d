# Finding and reading the state folder.

# Any user may make a folder in ProgramData. SYSTEM's profile is shared by the administrators, and by nobody else.
function Get-UsualFolder {
  if (Test-Elevated) { "$env:SystemRoot\System32\config\systemprofile\AppData\Local\tssh" }
  else { "$env:LOCALAPPDATA\tssh" }
}

# Two fields: the folder, or nothing if there is none of ours, and its format. The word 2 refuses that format.
function Find-StateFolder([string]$given, [string]$session, [string]$claims) {
  if (-not $given) { $given = Get-UsualFolder }
  $folder = (Get-Native $given).TrimEnd('\', '/')
  if ($claims) { $null = [IO.Directory]::CreateDirectory($folder) }
  if (-not [IO.Directory]::Exists($folder) -or -not (Test-Ours $folder)) {
    if ($claims) { throw "$given is a link, or belongs to another user." }
    return
  }
  $format = (Read-Text "$folder/format").Trim()
  Send-Field $given
  Send-Field $format
  if ($format -notin '', '1') { return $t.word = '2' }
  $t.state = $folder
  $t.sessions = [IO.Path]::Combine($folder, 'sessions')
  $t.session = [IO.Path]::Combine($t.sessions, $session)
  $t.journalDir = "$($t.session).d"
}

# One field: a line with the kind and the name, and then the first line of each further file.
function Send-Record([string]$kind, [string]$name) {
  $lines = foreach ($file in $args) { (Read-Text $file).Split("`n")[0] }
  Send-Field "$kind $([IO.Path]::GetFileName($name))`n$($lines -join "`n")`n"
}

function Get-Sessions([string]$ending) {
  foreach ($file in Find-Entries $t.sessions "*$ending") { $file.Substring(0, $file.Length - $ending.Length) }
}

# True if an operator holds the host.
function Send-Hold {
  $hold = "$($t.state)/hold"
  if (-not $t.state -or -not [IO.File]::Exists($hold)) { return $false }
  $until = if ((Read-Text $hold) -match '^(\d{1,12}) ') { [long]$Matches[1] } else { 0 }
  if ($until -ne 0 -and $until -le [DateTimeOffset]::UtcNow.ToUnixTimeSeconds()) { return $false }
  Send-Record hold $until $hold
  $true
}

# What earlier runs have left: restarts that are owed, and the journals of sessions that did not close.
function Send-Snapshot {
  if (-not $t.state) { return }
  foreach ($record in Find-Entries "$($t.state)/owed" *) { Send-Record pending $record $record }
  foreach ($other in Get-Sessions .open) {
    if (Get-LivePidFiles $other) {
      if ($other -ne $t.session -and [IO.File]::Exists("$other.held")) { Send-Record owner $other "$other.held" }
      continue
    }
    Send-Record stale $other "$other.held"
    foreach ($header in Find-Entries "$other.d" *.about) {
      Send-Record journal $other $header ([IO.Path]::ChangeExtension($header, 'status'))
    }
  }
}
