# A session's life in the state folder: entering, the lock, and leaving.

# Ends a session's shells, which may still hold a request, once they have swapped in the file that they write.
function Stop-Shells([string]$session) {
  $waited = [Diagnostics.Stopwatch]::StartNew()
  while (($signs = Get-Living "$session~shell") -and $waited.ElapsedMilliseconds -lt 20000) {
    if (-not (Get-Living "$session~writing")) {
      foreach ($sign in $signs) {
        try { [Diagnostics.Process]::GetProcessById($sign.Split('~')[-1]).Kill() } catch {}
      }
    }
    [Threading.Thread]::Sleep(50)
  }
  if ($signs) { throw 'An earlier PowerShell process of tssh could not be ended.' }
}

function Test-Ousted { [IO.File]::Exists("$($t.state)/ousted/$([IO.Path]::GetFileName($t.me))") }

# For a session that resumes, two fields: whether another has had the host, and the last operation begun.
function Enter-Session([int]$silenceMs, [string]$resumes) {
  if (-not [IO.Directory]::Exists($t.sessions)) { Protect-Folder $t.state }
  foreach ($folder in $t.sessions, "$($t.state)/owed") { $null = [IO.Directory]::CreateDirectory($folder) }
  if (-not (Read-Text "$($t.state)/format")) { try { [IO.File]::WriteAllText("$($t.state)/format", "1`n") } catch {} }
  if ($resumes) { Stop-Shells $t.me }
  $t.sign = Open-Sign shell
  [IO.File]::AppendAllText("$($t.me).open", '')
  $t.silenceMs = $silenceMs
  if (-not $resumes) { return }
  Send-Field $(if (Test-Ousted) { 'ousted' })
  Send-Field (Read-Text "$($t.job)/begun").Trim().Split("`n")[-1]
}

# Contenders take turns at the file "lock". A dead session's mark counts for nothing, so no lock is ever stale.
function Lock-Host([string]$who) {
  $turn = Invoke-Patiently "$($t.state)/lock" { [IO.File]::Open("$($t.state)/lock", 'OpenOrCreate', 'Write', 'None') }
  try {
    foreach ($other in Get-Sessions .held) {
      # One machine may be in a run under several names.
      if (($other -replace '\.\w+$') -eq ($t.me -replace '\.\w+$') -or -not (Get-Living $other)) { continue }
      Send-Record holder $other "$other.held"
      return $t.word = '75'
    }
    [IO.File]::WriteAllText("$($t.me).held", "$who`n")
  } finally { $turn.Dispose() }
}

function Request-Lock([string]$who, [string]$despiteHold) {
  if (-not $despiteHold -and (Send-Hold)) { return }
  Lock-Host $who
  if ($t.word -eq '0') { Send-Ledger }
}

# A run that is under way finishes in spite of a hold.
function Resume-Lock([string]$who) { if (-not (Test-Ousted)) { Lock-Host $who } }

# With the file that each of its shells may have been writing.
function Remove-Session([string]$session) {
  foreach ($note in Find-Entries "$session.d" temporary.*) {
    $draft = Read-Text $note
    if ($draft -match '[\\/]\.tssh-[0-9a-f]{16}$') { Remove-Quietly $draft }
  }
  foreach ($file in Find-Entries $t.sessions "$([IO.Path]::GetFileName($session))*") { Remove-Quietly $file }
}

# The lock and the journal stay for as long as a command of this session runs.
function Exit-Session {
  Close-Sign $t.sign
  if (-not (Get-Living "$($t.me)~job")) { Remove-Session $t.me }
}
