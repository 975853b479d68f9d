# What a session does to the state folder now and then.

# Tells a session, should it come back, that another has had the host.
function Set-LockLost([string]$session) {
  $folder = [IO.Directory]::CreateDirectory("$($t.state)/ousted").FullName
  [IO.File]::WriteAllText("$folder/$([IO.Path]::GetFileName($session))", '')
}

function Remove-Older([string]$folder, [int]$days) {
  foreach ($file in Find-Entries $folder *) {
    if ([IO.File]::GetLastWriteTimeUtc($file) -lt [DateTime]::UtcNow.AddDays(-$days)) { Remove-Quietly $file }
  }
}

# Takes the names of sessions whose remains the controller has reported.
function Clear-Sessions {
  foreach ($name in $args) {
    $other = [IO.Path]::Combine($t.sessions, $name)
    try { Set-LockLost $other } catch { continue }
    if (-not (Get-LivePidFiles $other)) { Remove-Session $other }
  }
  Remove-Older "$($t.state)/ousted" 30
}

# The name alone is the debt.
function Add-PendingReaction([string]$key, [string]$record) { [IO.File]::WriteAllText("$($t.state)/owed/$key", "$record`n") }

function Remove-PendingReactions { foreach ($key in $args) { Remove-Quietly "$($t.state)/owed/$key" } }

# The controller has read these journals, and what a command printed may be secret. The claims stay.
function Clear-Journals {
  foreach ($id in $args) { Remove-Quietly "$($t.journalDir)/$id.about" "$($t.journalDir)/$id.out" "$($t.journalDir)/$id.err" }
}

# Ends the holder's shell. A command that it has started is left to finish.
function Unlock-Host {
  foreach ($owner in Get-Sessions .held) {
    if (-not (Get-LivePidFiles $owner)) { continue }
    Set-LockLost $owner
    Send-Record owner $owner "$owner.held"
    Stop-Shells $owner
    Remove-Tree "$owner.held"
  }
}

# The host's own clock says when it is over.
function Set-Hold([long]$seconds, [string]$description) {
  $until = if ($seconds -eq 0) { 0 } else { [DateTimeOffset]::UtcNow.ToUnixTimeSeconds() + $seconds }
  Write-Text "$($t.state)/hold" "$until $description`n"
}

function Clear-Hold {
  $null = Send-Hold
  Remove-Tree "$($t.state)/hold"
}

function Send-UndoLog([string]$undo) {
  $log = "$($t.state)/$undo/log"
  if ([IO.File]::Exists($log)) { Send-Field (Read-Text $log) }
}

# Names sort by time.
function Limit-UndoLogs([int]$mostJobs, [int]$mostDays) {
  $jobs = [string[]]@(Find-Entries "$($t.state)/undo" *)
  [Array]::Sort($jobs, [StringComparer]::Ordinal)
  for ($index = 0; $index -lt $jobs.Length - $mostJobs; $index++) { Remove-Quietly $jobs[$index] }
  Remove-Older "$($t.state)/undo" $mostDays
}
