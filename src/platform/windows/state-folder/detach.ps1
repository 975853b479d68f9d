# Starting the worker where nothing that befalls SSH reaches it. OpenSSH puts a session into a job object that
# ends all its processes with the login shell, and only CreateProcess can leave that.

function Set-WorkerScript([string]$text) { $t.workerScript = $text }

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
  # A job may forbid it. The command then lasts as long as the login shell.
  foreach ($flags in ($hiddenConsole -bor $breakaway), $hiddenConsole) {
    $whole = [Text.StringBuilder]::new("`"$($t.powershell)`" $line")
    $none = [IntPtr]::Zero
    if ($t.native::CreateProcessW($t.powershell, $whole, $none, $none, $false, $flags, $none, [NullString]::Value, $startup, $started)) {
      return [Diagnostics.Process]::GetProcessById([BitConverter]::ToInt32($started, 2 * [IntPtr]::Size))
    }
  }
  throw 'The command could not be started: Windows refused a second PowerShell process.'
}

# Off Windows there are no job objects, and it is enough that the worker holds none of the connection's pipes.
function Start-Redirected([string]$line) {
  $start = [Diagnostics.ProcessStartInfo]::new($t.powershell, $line)
  $start.WorkingDirectory = [Environment]::CurrentDirectory
  $start.RedirectStandardInput = $start.RedirectStandardOutput = $start.RedirectStandardError = $true
  [Diagnostics.Process]::Start($start)
}

function Start-Worker {
  $t.workers += 1
  $t.workerName = "$PID-$($t.workers)"
  $env:TSSH_WORKER = [IO.Path]::Combine($t.journalDir, "$($t.workerName).worker")
  try {
    [IO.File]::WriteAllText($env:TSSH_WORKER, $t.workerScript)
    # As text, it needs no leave from the execution policy.
    $line = '-NoLogo -NoProfile -NonInteractive -Command ". ([ScriptBlock]::Create([IO.File]::ReadAllText($env:TSSH_WORKER)))"'
    $t.worker = if ($t.onWindows) { Start-OutsideJobObject $line } else { Start-Redirected $line }
  } finally { $env:TSSH_WORKER = $null }
}
