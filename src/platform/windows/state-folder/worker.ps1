# The worker: a detached process that runs one shell's commands, one at a time, and leaves their output and exit
# codes in the journal. It ends once that shell has gone and no command is running.

$t.journalDir = [IO.Path]::GetDirectoryName($env:TSSH_WORKER)
$t.session = $t.journalDir -replace '\.d$'
$t.workerName = [IO.Path]::GetFileNameWithoutExtension($env:TSSH_WORKER)
$t.shellPidFile = "$($t.session)~shell~$($t.workerName.Split('-')[0])"
$env:TSSH_WORKER = $null

# Creates the claim file exclusively, and returns whether that worked. Only one worker can, so a command never
# runs twice.
function Request-Claim([string]$journal) {
  try { [IO.File]::Open("$journal.claim", 'CreateNew').Dispose() } catch { return $false }
  $true
}

# Runs the command of one task file, and writes its exit code to the journal.
function Invoke-Task([string]$task) {
  $id = [IO.Path]::GetFileName($task).Split('.')[0]
  $journal = "$($t.journalDir)/$id"
  $pidFile = Open-PidFile "job~$id"
  try {
    $limitMs, $uninterruptible, $live, $call = (Read-Text $task).Split("`n")
    # Start nothing if the shell has gone, because the session may then have lost the lock.
    $isOurs = $call -and (Test-PidFileOpen $t.shellPidFile) -and (Request-Claim $journal)
    Remove-Quietly $task
    if (-not $isOurs) { return }
    $run = @{ limitMs = [long]$limitMs; uninterruptible = $uninterruptible; lateFile = "$journal.late" }
    foreach ($name in 'out', 'err') { $run[$name] = @{ file = "$journal.$name"; keepsAll = $live -eq 'all' } }
    try { $code = Invoke-Run $call $run } finally {
      Close-Segment $run.out
      Close-Segment $run.err
    }
    Write-Text "$journal.status" "$code`n"
  } finally { Close-PidFile $pidFile }
}

for ($look = 1; $look % 25 -ne 0 -or (Test-PidFileOpen $t.shellPidFile); $look++) {
  foreach ($task in Find-Entries $t.journalDir "*.$($t.workerName).task") { Invoke-Task $task }
  [Threading.Thread]::Sleep(20)
}
[Environment]::Exit(0)
