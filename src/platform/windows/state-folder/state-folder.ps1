# Finds and reads the state folder. read-snapshot.ts parses the records that it sends.

# Returns the default state folder. Administrators use SYSTEM's profile, which only they share. ProgramData
# would be unsafe, because any user can create a folder there first.
function Get-UsualFolder {
  if (Test-Elevated) { "$env:SystemRoot\System32\config\systemprofile\AppData\Local\tssh" }
  else { "$env:LOCALAPPDATA\tssh" }
}

# Sets the session's paths in $t, and sends two fields: the folder and its format. With $claims it creates the
# folder; without, it sends nothing if there is none. The part's word becomes 2 if the format is unknown.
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

# Sends one field: a line with the kind and the name, then the first line of each file in the remaining
# arguments.
function Send-Record([string]$kind, [string]$name) {
  $lines = foreach ($file in $args) { (Read-Text $file).Split("`n")[0] }
  Send-Field "$kind $([IO.Path]::GetFileName($name))`n$($lines -join "`n")`n"
}

# Returns the paths of the sessions that have a file with this ending.
function Get-Sessions([string]$ending) {
  foreach ($file in Find-Entries $t.sessions "*$ending") { $file.Substring(0, $file.Length - $ending.Length) }
}

# Sends a "hold" record and returns true if the host is on hold.
function Send-Hold {
  $hold = "$($t.state)/hold"
  if (-not $t.state -or -not [IO.File]::Exists($hold)) { return $false }
  $until = if ((Read-Text $hold) -match '^(\d{1,12}) ') { [long]$Matches[1] } else { 0 }
  if ($until -ne 0 -and $until -le [DateTimeOffset]::UtcNow.ToUnixTimeSeconds()) { return $false }
  Send-Record hold $until $hold
  $true
}

# Sends records for the pending reactions, the projects' files, the lock's owner, and the stale sessions with their journals.
function Send-Snapshot {
  if (-not $t.state) { return }
  foreach ($record in Find-Entries "$($t.state)/owed" *) { Send-Record pending $record $record }
  foreach ($record in Find-Entries "$($t.state)/stamps" *) { Send-Record stamp $record $record }
  foreach ($file in Find-Entries "$($t.state)/projects" *) {
    Send-Field "project $([IO.Path]::GetFileName($file))`n$(Read-Text $file)"
  }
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
