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

# Hands a command to the worker, unless an earlier shell has started it, and waits until the worker has taken
# it.
function Start-Command([int]$id, [string]$header, [long]$limitMs, [string]$uninterruptible, [string]$call) {
  $journal = "$($t.journalDir)/$id"
  if ([IO.File]::Exists("$journal.claim")) { return }
  Write-Text "$journal.about" "$header`n"
  if (-not $t.worker -or $t.worker.HasExited) { Start-Worker }
  $task = "$journal.$($t.workerName).task"
  Write-Text $task "$limitMs`n$uninterruptible`n$call"
  while ([IO.File]::Exists($task) -and -not $t.worker.HasExited) { [Threading.Thread]::Sleep(10) }
  Remove-Quietly $task
  # Without its header, the command may have run and removed the journal. Its outcome is then reported as unknown.
  if ([IO.File]::Exists("$journal.about") -and -not [IO.File]::Exists("$journal.claim")) { throw 'The command could not be started.' }
}

# Sends a command's stream ('out' or 'err') from the offset $sent on, and returns the new offset. $live is the
# most bytes to send at once, or "all", or empty for no live output.
function Send-Printed([int]$id, [string]$name, [long]$sent, [string]$live) {
  $file = "$($t.journalDir)/$id.$name"
  if (-not $live -or -not [IO.File]::Exists($file)) { return $sent }
  $stream = Open-Shared $file
  try {
    $size = $stream.Length
    if ($live -ne 'all') { $sent = [Math]::Max($sent, $size - [long]$live) }
    while ($sent -lt $size) {
      $bytes = Read-Bytes $stream $sent ([Math]::Min([long]4MB, $size - $sent))
      $sent += $bytes.Length
      Send-Field $bytes
      Send-Part "$name.$id.$sent"
    }
  } finally { $stream.Dispose() }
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

# Sends the last $most bytes of a file as one field.
function Send-End([string]$file, [long]$most) {
  try { $stream = Open-Shared $file } catch { return Send-Field '' }
  try { Send-Field (Read-Bytes $stream ([Math]::Max([long]0, $stream.Length - $most)) $most) } finally { $stream.Dispose() }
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
