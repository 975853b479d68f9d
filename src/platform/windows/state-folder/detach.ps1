# Starts the worker so that it survives the end of the SSH connection. OpenSSH puts each login into a job
# object, which kills all its processes when the login shell ends. Only CreateProcess can start a process
# outside it.

# Stores the worker's text, and how long it may take to start.
function Set-WorkerScript([string]$text, [long]$startMs) { $t.workerScript, $t.workerStartMs = $text, $startMs }

# Starts PowerShell with these arguments outside the login's job object, and returns the process.
function Start-OutsideJobObject([string]$line) {
  if (-not $t.native) {
    $t.native = Add-Type -Namespace Tssh -Name Native -PassThru -MemberDefinition @'
[DllImport("kernel32.dll", CharSet = CharSet.Unicode)]
public static extern bool CreateProcessW(string program, System.Text.StringBuilder line, IntPtr processSecurity,
  IntPtr threadSecurity, bool inherits, int flags, IntPtr environment, string directory,
  [In] byte[] startup, [Out] byte[] started);
'@
  }
  $startup, $started = [byte[]]::new(104), [byte[]]::new(24)
  $startup[0] = if ([IntPtr]::Size -eq 8) { 104 } else { 68 }
  $hiddenConsole, $breakaway = 0x08000000, 0x01000000
  # The job object may forbid breaking away. Then start without it, and the command lasts only as long as the
  # login shell.
  foreach ($flags in ($hiddenConsole -bor $breakaway), $hiddenConsole) {
    $whole = [Text.StringBuilder]::new("`"$($t.powershell)`" $line")
    $none = [IntPtr]::Zero
    if ($t.native::CreateProcessW($t.powershell, $whole, $none, $none, $false, $flags, $none, [NullString]::Value, $startup, $started)) {
      return [Diagnostics.Process]::GetProcessById([BitConverter]::ToInt32($started, 2 * [IntPtr]::Size))
    }
  }
  throw 'The command could not be started: Windows refused a second PowerShell process.'
}

# The same for PowerShell on other systems, which have no job objects. There it is enough that the worker has
# none of the connection's pipes.
function Start-Redirected([string]$line) {
  $start = [Diagnostics.ProcessStartInfo]::new($t.powershell, $line)
  $start.WorkingDirectory = [Environment]::CurrentDirectory
  $start.RedirectStandardInput = $start.RedirectStandardOutput = $start.RedirectStandardError = $true
  [Diagnostics.Process]::Start($start)
}

# Starts a worker, and sets $t.worker and $t.workerName.
function Start-Worker {
  $t.workers += 1
  $t.workerName = "$PID-$($t.workers)"
  $env:TSSH_WORKER = [IO.Path]::Combine($t.journalDir, "$($t.workerName).worker")
  try {
    [IO.File]::WriteAllText($env:TSSH_WORKER, $t.workerScript)
    # The script is run as text, so the execution policy does not apply to it.
    $line = '-NoLogo -NoProfile -NonInteractive -Command ". ([ScriptBlock]::Create([IO.File]::ReadAllText($env:TSSH_WORKER)))"'
    $t.worker = if ($t.onWindows) { Start-OutsideJobObject $line } else { Start-Redirected $line }
  } finally { $env:TSSH_WORKER = $null }
}
