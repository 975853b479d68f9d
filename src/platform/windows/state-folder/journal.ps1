# Runs commands through the worker, and keeps the journal from which a new shell resumes after a lost
# connection. The journal's files are named as in the POSIX journal.sh. In addition, ID.WORKER.task hands a
# command to the worker.

# Appends the operation's id to the journal's "begun" file. On a full disk the id goes into the name of an empty
# file, and if that fails too, so does the operation.
function Start-Operation([int]$id) {
  $null = [IO.Directory]::CreateDirectory($t.journalDir)
  try { [IO.File]::AppendAllText("$($t.journalDir)/begun", "`n$id`n") } catch {
    [IO.File]::WriteAllText("$($t.journalDir)/begun.$id", '')
  }
}

# Waits until the worker has taken the task, or has ended. One that stalls is killed, so that it cannot start the
# command after the failure has been reported.
function Wait-Worker([string]$task, [string]$claim) {
  $waited = [Diagnostics.Stopwatch]::StartNew()
  while ([IO.File]::Exists($task) -and -not $t.worker.HasExited) {
    if ($waited.ElapsedMilliseconds -gt $t.workerStartMs) {
      $t.worker.Kill()
      $null = $t.worker.WaitForExit(5000)
      if ([IO.File]::Exists($claim)) { return }
      throw "The command could not be started: a second PowerShell process did not answer in $($t.workerStartMs / 1000) s."
    }
    [Threading.Thread]::Sleep(10)
  }
}

# Hands a command to the worker, unless an earlier shell has started it, and waits until the worker has taken
# it.
function Start-Command([int]$id, [string]$header, [long]$limitMs, [string]$uninterruptible, [string]$live, [string]$call) {
  $journal = "$($t.journalDir)/$id"
  if ([IO.File]::Exists("$journal.claim")) { return }
  Write-Text "$journal.about" "$header`n"
  if (-not $t.worker -or $t.worker.HasExited) { Start-Worker }
  $task = "$journal.$($t.workerName).task"
  Write-Text $task "$limitMs`n$uninterruptible`n$live`n$call"
  try { Wait-Worker $task "$journal.claim" } finally { Remove-Quietly $task }
  # Without its header, the command may have run and removed the journal. Its outcome is then reported as unknown.
  if ([IO.File]::Exists("$journal.about") -and -not [IO.File]::Exists("$journal.claim")) { throw 'The command could not be started.' }
}

# Sends a command's stream ('out' or 'err') from the offset $sent on, and returns the new offset. $live is the
# most bytes to send at once, or "all", or empty for no live output.
function Send-Printed([int]$id, [string]$name, [long]$sent, [string]$live) {
  if (-not $live) { return $sent }
  $segments = Get-Segments "$($t.journalDir)/$id.$name"
  foreach ($segment in $segments) {
    try { $stream = Open-Shared $segment } catch { continue }
    try {
      $first = [long]$segment.Split('.')[-1] - 1000000000000000
      $end = $first + $stream.Length
      $sent = [Math]::Max($sent, $first)
      if ($live -ne 'all') { $sent = [Math]::Max($sent, $end - [long]$live) }
      $bytes = Read-Bytes $stream ($sent - $first) ($end - $sent)
    } finally { $stream.Dispose() }
    if ($bytes.Length -eq 0) { continue }
    $sent += $bytes.Length
    # A write blocks while the controller's reader pauses, and each heartbeat would then take a thread.
    Stop-Heartbeat
    Send-Field $bytes
    Send-Part "$name.$id.$sent"
    Start-Heartbeat
  }
  # Keep the last three segments. They may still be on their way if the connection is lost.
  if ($live -eq 'all') { for ($index = 0; $index -lt $segments.Length - 3; $index++) { Remove-Quietly $segments[$index] } }
  $sent
}

# Waits until the command has ended, its worker has died, or it has timed out and may not be killed. Sends its
# live output meanwhile.
function Wait-Command([int]$id, [string]$uninterruptible, [string]$live, [long]$out, [long]$err) {
  $journal = "$($t.journalDir)/$id"
  for ($look = 1; -not [IO.File]::Exists("$journal.status"); $look++) {
    [Threading.Thread]::Sleep(10)
    if ($look % 20 -ne 0) { continue }
    if (-not (Get-LivePidFiles "$($t.session)~job~$id")) { break }
    if ($uninterruptible -and [IO.File]::Exists("$journal.late")) {
      # That worker is still running this command, so the next command needs a new one.
      $t.worker = $null
      break
    }
    $out, $err = (Send-Printed $id out $out $live), (Send-Printed $id err $err $live)
  }
  $null = (Send-Printed $id out $out $live), (Send-Printed $id err $err $live)
}

# Sends the last $most bytes of an output as one field.
function Send-End([string]$file, [long]$most) {
  $end = [IO.MemoryStream]::new()
  if ([IO.File]::Exists("$file-lost")) {
    $notice = $t.utf8.GetBytes("[cut: the state disk was full]`n")
    $end.Write($notice, 0, $notice.Length)
  }
  foreach ($segment in (Get-Segments $file)[-2, -1]) {
    try { $stream = Open-Shared $segment } catch { continue }
    try { $bytes = Read-Bytes $stream ([Math]::Max([long]0, $stream.Length - $most)) $most } finally { $stream.Dispose() }
    $end.Write($bytes, 0, $bytes.Length)
  }
  Send-Field (Read-Bytes $end ([Math]::Max([long]0, $end.Length - $most)) $most)
}

# Sends four fields: the exit code, "late" if it timed out, and the ends of stdout and stderr. The part fails
# unless the command ended in time with one of the $good codes, which may be "any".
function Send-Report([int]$id, [string]$good, [long]$most) {
  $journal = "$($t.journalDir)/$id"
  $code = (Read-Text "$journal.status").Trim()
  $late = [IO.File]::Exists("$journal.late")
  Send-Field $code
  Send-Field $(if ($late) { 'late' })
  Send-End "$journal.out" $most
  Send-End "$journal.err" $most
  if ($late -or -not $code -or ($good -ne 'any' -and $code -notin $good.Split(' '))) { $t.word = '1' }
}
