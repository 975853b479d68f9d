# Work on the state folder: pending reactions, deferred cleanup, breaking the lock, the hold, and undo logs.

# Leaves a file in ousted/. If that session reconnects, the file tells it that it has lost the lock, so it
# stops.
function Set-LockLost([string]$session) {
  $folder = [IO.Directory]::CreateDirectory("$($t.state)/ousted").FullName
  [IO.File]::WriteAllText("$folder/$([IO.Path]::GetFileName($session))", '')
}

# Removes the entries of a folder that are older than that many days.
function Remove-Older([string]$folder, [int]$days) {
  foreach ($file in Find-Entries $folder *) {
    if ([IO.File]::GetLastWriteTimeUtc($file) -lt [DateTime]::UtcNow.AddDays(-$days)) { Remove-Quietly $file }
  }
}

# Removes the files of the stale sessions named, after the controller has reported them.
function Clear-Sessions {
  foreach ($name in $args) {
    $other = [IO.Path]::Combine($t.sessions, $name)
    try { Set-LockLost $other } catch { continue }
    if (-not (Get-LivePidFiles $other)) { Remove-Session $other }
  }
  Remove-Older "$($t.state)/ousted" 30
}

# Records a pending reaction or a stamp, at a path inside the state folder. The file's name is what counts.
function Add-PendingReaction([string]$path, [string]$record) {
  $null = [IO.Directory]::CreateDirectory([IO.Path]::GetDirectoryName("$($t.state)/$path"))
  [IO.File]::WriteAllText("$($t.state)/$path", "$record`n")
}

# Appends to a project's log. The first newline ends a line that a full disk has cut short.
function Add-ProjectLog([string]$name, [string]$line) {
  $null = [IO.Directory]::CreateDirectory("$($t.state)/projects")
  [IO.File]::AppendAllText("$($t.state)/projects/$name.log", "`n$line`n")
}

# Replaces a project's record, and then removes its log. After `tssh unlock` they may be a newer run's, so they stay.
function Save-Project([string]$name, [string]$text) {
  if (Test-LockLost) { return }
  $null = [IO.Directory]::CreateDirectory("$($t.state)/projects")
  Write-Text "$($t.state)/projects/$name" "$text`n"
  Remove-Quietly "$($t.state)/projects/$name.log"
}

# Clears the records whose paths are given. After `tssh unlock` they may be a newer run's, so they stay.
function Remove-PendingReactions {
  if (-not (Test-LockLost)) { foreach ($path in $args) { Remove-Quietly "$($t.state)/$path" } }
}

# Removes the output of commands whose results the controller has read, because it may hold secrets. The claim
# files stay, so the commands cannot run again.
function Clear-Journals {
  foreach ($id in $args) {
    foreach ($pattern in "$id.about", "$id.out*", "$id.err*") {
      foreach ($file in Find-Entries $t.journalDir $pattern) { Remove-Quietly $file }
    }
  }
}

# Breaks the lock by ending its owner's shells, and sends an "owner" record for each owner. A command that the
# owner has started is left to finish.
function Unlock-Host {
  foreach ($owner in Get-Sessions .held) {
    if (-not (Get-LivePidFiles $owner)) { continue }
    Set-LockLost $owner
    Send-Record owner $owner "$owner.held"
    Stop-Shells $owner
    Remove-Tree "$owner.held"
  }
}

# Puts the host on hold for that long by its own clock, or with 0 until it is released.
function Set-Hold([long]$seconds, [string]$description) {
  $until = if ($seconds -eq 0) { 0 } else { [DateTimeOffset]::UtcNow.ToUnixTimeSeconds() + $seconds }
  Write-Text "$($t.state)/hold" "$until $description`n"
}

# Sends the hold, if one is in force, and removes it.
function Clear-Hold {
  $null = Send-Hold
  Remove-Tree "$($t.state)/hold"
}

# Returns the hash of a backup. That of a folder covers the names and contents of all that is in it.
function Get-BackupHash([string]$copy) {
  if ([IO.File]::Exists($copy)) { return Get-Sha256 $copy }
  $start = [IO.Path]::GetFullPath($copy).Length
  $lines = [string[]]@(foreach ($info in Get-Below $copy) { "$($info.FullName.Substring($start))|$(Get-Sha256 $info.FullName)" })
  [Array]::Sort($lines, [StringComparer]::Ordinal)
  $hash = [Security.Cryptography.SHA256]::Create().ComputeHash($t.utf8.GetBytes($lines -join '|'))
  [BitConverter]::ToString($hash).Replace('-', '').ToLowerInvariant()
}

# Sends the undo log of that folder as one field, and then a field "NAME HASH" for each backup of a folder. Sends
# nothing if there is no log.
function Send-UndoLog([string]$undo) {
  $folder = "$($t.state)/$undo"
  if (-not [IO.File]::Exists("$folder/log")) { return }
  Send-Field (Read-Text "$folder/log")
  foreach ($copy in [IO.Directory]::GetDirectories($folder)) { Send-Field "$([IO.Path]::GetFileName($copy)) $(Get-BackupHash $copy)" }
}

# Removes the undo folders of the oldest jobs, but never those of $ownJob. A job has a folder JOB.HASH for each
# inventory name of the machine. Job ids sort by time.
function Limit-UndoLogs([int]$mostJobs, [int]$mostDays, [string]$ownJob) {
  $undo = "$($t.state)/undo"
  $jobs = [Collections.Generic.SortedSet[string]]::new([StringComparer]::Ordinal)
  foreach ($folder in Find-Entries $undo *) { $null = $jobs.Add([IO.Path]::GetFileNameWithoutExtension($folder)) }
  $extra = $jobs.Count - $mostJobs
  foreach ($job in $jobs) {
    if ($extra -le 0) { break }
    if ($job -ceq $ownJob) { continue }
    foreach ($folder in Find-Entries $undo "$job.*") { Remove-Quietly $folder }
    $extra--
  }
  Remove-Older $undo $mostDays
}
