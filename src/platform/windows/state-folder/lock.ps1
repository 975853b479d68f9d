# A session's life in the state folder: entering, the lock, and leaving.

# Ends a session's shells, which may still hold a request, once they have swapped in the file that they write.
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

function Test-LockLost { [IO.File]::Exists("$($t.state)/ousted/$([IO.Path]::GetFileName($t.session))") }

# For a session that resumes, two fields: whether another has had the host, and the last operation begun.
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
  Send-Field (Read-Text "$($t.journalDir)/begun").Trim().Split("`n")[-1]
}

# Contenders take turns at the file "lock". A dead session's mark counts for nothing, so no lock is ever stale.
function Lock-Host([string]$who) {
  $mutex = Invoke-WithRetry "$($t.state)/lock" { [IO.File]::Open("$($t.state)/lock", 'OpenOrCreate', 'Write', 'None') }
  try {
    foreach ($other in Get-Sessions .held) {
      # One machine may be in a run under several names.
      if (($other -replace '\.\w+$') -eq ($t.session -replace '\.\w+$') -or -not (Get-LivePidFiles $other)) { continue }
      Send-Record owner $other "$other.held"
      return $t.word = '75'
    }
    [IO.File]::WriteAllText("$($t.session).held", "$who`n")
  } finally { $mutex.Dispose() }
}

function Request-Lock([string]$who, [string]$despiteHold) {
  if (-not $despiteHold -and (Send-Hold)) { return }
  Lock-Host $who
  if ($t.word -eq '0') { Send-Snapshot }
}

# A run that is under way finishes in spite of a hold.
function Resume-Lock([string]$who) { if (-not (Test-LockLost)) { Lock-Host $who } }

# With the file that each of its shells may have been writing.
function Remove-Session([string]$session) {
  foreach ($record in Find-Entries "$session.d" temporary.*) {
    $temporary = Read-Text $record
    if ($temporary -match '[\\/]\.tssh-[0-9a-f]{16}$') { Remove-Quietly $temporary }
  }
  foreach ($file in Find-Entries $t.sessions "$([IO.Path]::GetFileName($session))*") { Remove-Quietly $file }
}

# The lock and the journal stay for as long as a command of this session runs.
function Unregister-Session {
  Close-PidFile $t.pidFile
  if (-not (Get-LivePidFiles "$($t.session)~job")) { Remove-Session $t.session }
}
