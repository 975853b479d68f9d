# Runs the commands of one shell, one at a time, and leaves their output and exit codes in the journal. It ends
# once that shell has gone and no command runs.

$t.journalDir = [IO.Path]::GetDirectoryName($env:TSSH_WORKER)
$t.session = $t.journalDir -replace '\.d$'
$t.workerName = [IO.Path]::GetFileNameWithoutExtension($env:TSSH_WORKER)
$t.shellPidFile = "$($t.session)~shell~$($t.workerName.Split('-')[0])"
$env:TSSH_WORKER = $null

# Unbuffered, so that the shell can follow it.
function Open-Output([string]$file) { [IO.FileStream]::new($file, 'Create', 'Write', 'ReadWrite, Delete', 1) }

# An exclusive create is what keeps a command from running twice.
function Request-Claim([string]$journal) {
  try { [IO.File]::Open("$journal.claim", 'CreateNew').Dispose() } catch { return $false }
  $true
}

function Invoke-Task([string]$task) {
  $id = [IO.Path]::GetFileName($task).Split('.')[0]
  $journal = "$($t.journalDir)/$id"
  $pidFile = Open-PidFile "job~$id"
  try {
    $limitMs, $uninterruptible, $call = (Read-Text $task).Split("`n")
    # Without its shell, the session may have lost the lock.
    $isOurs = $call -and (Test-PidFileOpen $t.shellPidFile) -and (Request-Claim $journal)
    Remove-Quietly $task
    if (-not $isOurs) { return }
    $run = @{ out = Open-Output "$journal.out"; err = Open-Output "$journal.err" }
    $run += @{ limitMs = [long]$limitMs; uninterruptible = $uninterruptible; lateFile = "$journal.late" }
    try { $code = Invoke-Run $call $run } finally {
      $run.out.Dispose()
      $run.err.Dispose()
    }
    Write-Text "$journal.status" "$code`n"
  } finally { Close-PidFile $pidFile }
}

for ($look = 1; $look % 25 -ne 0 -or (Test-PidFileOpen $t.shellPidFile); $look++) {
  foreach ($task in Find-Entries $t.journalDir "*.$($t.workerName).task") { Invoke-Task $task }
  [Threading.Thread]::Sleep(20)
}
[Environment]::Exit(0)
