# Registers a session in the state folder, takes the host's lock, and unregisters. SESSION.open exists while a
# session is registered, and SESSION.held while it has the lock.

# Kills a session's shells, which may still be running a request. It waits while one of them is swapping in a
# file.
function Stop-Shells([string]$session) {
  $waited = [Diagnostics.Stopwatch]::StartNew()
  while (($pidFiles = Get-LivePidFiles "$session~shell") -and $waited.ElapsedMilliseconds -lt 20000) {
    if (-not (Get-LivePidFiles "$session~writing")) {
      foreach ($pidFile in $pidFiles) {
        try { [Diagnostics.Process]::GetProcessById($pidFile.Split('~')[-1]).Kill() } catch {}
      }
    }
    [Threading.Thread]::Sleep(50)
  }
  if ($pidFiles) { throw 'An earlier PowerShell process of tssh could not be ended.' }
}

# Whether this session's lock was broken, or another run has cleaned it up as stale.
function Test-LockLost { [IO.File]::Exists("$($t.state)/ousted/$([IO.Path]::GetFileName($t.session))") }

# Creates this shell's pid file. After a reconnect it first kills the session's earlier shells, and then sends
# two fields: "lock-lost" or nothing, and the id of the last operation begun.
function Register-Session([int]$silenceMs, [string]$resumes) {
  if (-not [IO.Directory]::Exists($t.sessions)) { Protect-Folder $t.state }
  foreach ($folder in $t.sessions, "$($t.state)/owed") { $null = [IO.Directory]::CreateDirectory($folder) }
  if (-not (Read-Text "$($t.state)/format")) { try { [IO.File]::WriteAllText("$($t.state)/format", "1`n") } catch {} }
  if ($resumes) { Stop-Shells $t.session }
  $t.pidFile = Open-PidFile shell
  [IO.File]::AppendAllText("$($t.session).open", '')
  $t.silenceMs = $silenceMs
  if (-not $resumes) { return }
  Send-Field $(if (Test-LockLost) { 'lock-lost' })
  $ids = (Read-Text "$($t.journalDir)/begun").Split("`n") + @(Find-Entries $t.journalDir begun.*) -replace '^.*\.' -match '^\d+$'
  Send-Field (@(0) + [int[]]$ids | Sort-Object)[-1]
}

# Takes the lock, or sends an "owner" record and sets the part's word to 75. The file "lock" is only a mutex
# around this test. The files of dead sessions are ignored, so a lock is never stale.
function Lock-Host([string]$who) {
  $mutex = Invoke-WithRetry "$($t.state)/lock" { [IO.File]::Open("$($t.state)/lock", 'OpenOrCreate', 'Write', 'None') }
  try {
    foreach ($other in Get-Sessions .held) {
      # Sessions of the same job share the lock, because one machine may have several inventory names.
      if (($other -replace '\.\w+$') -eq ($t.session -replace '\.\w+$') -or -not (Get-LivePidFiles $other)) { continue }
      Send-Record owner $other "$other.held"
      return $t.word = '75'
    }
    [IO.File]::WriteAllText("$($t.session).held", "$who`n")
  } finally { $mutex.Dispose() }
}

# Takes the lock and sends the snapshot. If the host is on hold, it sends the hold instead.
function Request-Lock([string]$who, [string]$despiteHold) {
  if (-not $despiteHold -and (Send-Hold)) { return }
  Lock-Host $who
  if ($t.word -eq '0') { Send-Snapshot }
}

# Takes the lock again after a reconnect. It ignores a hold, so that a run that is under way can finish.
function Resume-Lock([string]$who) { if (-not (Test-LockLost)) { Lock-Host $who } }

# Removes a session's files, and the temporary file that each of its shells may have been writing.
function Remove-Session([string]$session) {
  foreach ($record in Find-Entries "$session.d" temporary.*) {
    $temporary = Read-Text $record
    if ($temporary -match '[\\/]\.tssh-[0-9a-f]{16}$') { Remove-Quietly $temporary }
  }
  foreach ($file in Find-Entries $t.sessions "$([IO.Path]::GetFileName($session))*") { Remove-Quietly $file }
}

# Removes this session's files, which frees the lock. If one of its commands is still running, they stay.
function Unregister-Session {
  Close-PidFile $t.pidFile
  if (-not (Get-LivePidFiles "$($t.session)~job")) { Remove-Session $t.session }
}
