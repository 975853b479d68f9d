# Starts programs. $t.run says where the output goes (out, err: see output.ps1), gives the timeout (limitMs),
# and says whether the program is left running at the timeout (uninterruptible).

# Returns the program's path, or nothing. A bare name is looked for in the PATH $searched, and a relative path
# in the directory $start.
function Find-Program([string]$name, [string]$searched, [string]$start) {
  if ($name -eq '<powershell>') {
    # That is the PowerShell that the login started, even if it has handed over to PowerShell 7.
    if ($env:TSSH_PSHOME) { return [IO.Path]::Combine($env:TSSH_PSHOME, "powershell$($t.exe)") }
    return $t.powershell
  }
  if ($name -eq '<cmd>') { $name = "$env:SystemRoot\System32\cmd.exe" }
  $folders = if ($name -match '[\\/]') { $start } else { $searched.Split([IO.Path]::PathSeparator) }
  foreach ($folder in $folders) {
    foreach ($ending in '.com', '.exe', '.bat', '.cmd', '') {
      try {
        $file = if ($name -match '^[a-z]:') { $name } else { [IO.Path]::Combine($folder.Trim('"'), $name) }
        $file = Get-Native ($file + $ending)
        if ($folder -and [IO.File]::Exists($file)) { return $file }
      } catch {}
    }
  }
}

# Kills a process and its descendants.
function Stop-Tree([Diagnostics.Process]$process) {
  if ($t.isCore) { return $process.Kill($true) }
  # Kill the process itself even if taskkill fails, or the wait for it would never end.
  try { $null = & (Get-Native "$env:SystemRoot\System32\taskkill.exe") /T /F /PID $process.Id } finally { $process.Kill() }
}

# Feeds the process its input, copies its output and enforces the timeout. Returns the exit code, or 137 if it
# was killed.
function Wait-Program([Diagnostics.Process]$process, [byte[]]$stdin) {
  $run = $t.run
  $clock = [Diagnostics.Stopwatch]::StartNew()
  $pipes = @(
    @{ source = $process.StandardOutput.BaseStream; output = $run.out; buffer = [byte[]]::new(65536) }
    @{ source = $process.StandardError.BaseStream; output = $run.err; buffer = [byte[]]::new(65536) }
  )
  $feeding = $process.StandardInput.BaseStream.WriteAsync($stdin, 0, $stdin.Length)
  do {
    if ($feeding -and $feeding.IsCompleted) {
      try { $process.StandardInput.Close() } catch {}
      $feeding = $null
    }
    if ($run.limitMs -gt 0 -and $clock.ElapsedMilliseconds -gt $run.limitMs -and -not $run.late) {
      $run.late = $true
      if ($run.lateFile) { [IO.File]::WriteAllText($run.lateFile, '') }
      if (-not $run.uninterruptible) { try { Stop-Tree $process } catch {} }
    }
    $waitMs = if (Copy-Pipes $pipes) { 0 } else { 20 }
  } until ($process.WaitForExit($waitMs))
  Complete-Pipes $pipes
  if ($run.late -and -not $run.uninterruptible) { 137 } else { $process.ExitCode }
}

# Runs a program with the command line $line, and returns its exit code. The remaining arguments are environment
# variables, as NAME=VALUE.
function Invoke-Program(
  [string]$program, [string]$line, [string]$cwd, [string]$prepended, [byte[]]$stdin,
  [string]$scriptName, [byte[]]$scriptBytes, [string]$background
) {
  $start = [Diagnostics.ProcessStartInfo]::new()
  $start.UseShellExecute = $false
  $start.RedirectStandardInput = $true
  $start.RedirectStandardOutput = $start.RedirectStandardError = -not $background
  $start.WorkingDirectory = Get-Native $cwd
  $start.Arguments = $line
  $variables = $start.EnvironmentVariables
  if ($env:TSSH_PSHOME) {
    # PowerShell 7 has put its own modules first, and Windows PowerShell fails to load those.
    $variables['PSModulePath'] = $env:TSSH_PSMODULEPATH
    foreach ($name in 'TSSH_PSHOME', 'TSSH_PSMODULEPATH') { $variables.Remove($name) }
  }
  foreach ($variable in $args) {
    $name, $value = $variable -split '=', 2
    $variables[$name] = $value
  }
  if ($prepended) { $variables['PATH'] = $prepended + [IO.Path]::PathSeparator + $variables['PATH'] }

  $private = [IO.Path]::Combine([IO.Path]::GetTempPath(), "tssh-$([Guid]::NewGuid().ToString('N'))")
  try {
    if ($scriptName) {
      $script = [IO.Path]::Combine([IO.Directory]::CreateDirectory($private).FullName, $scriptName)
      [IO.File]::WriteAllBytes($script, $scriptBytes)
      $variables['TSSH_SCRIPT'] = $script
    }
    $file = if ($program -eq '<script>') { $script } else { Find-Program $program $variables['PATH'] $start.WorkingDirectory }
    if (-not $file) {
      Write-RunError "The host has no program $($program.Trim('<', '>'))."
      return 9009
    }
    if ($file -match '\.(bat|cmd)$' -and $line -match '[%!^&|<>()\r\n]|\\"') {
      throw "$file is a batch file, and cmd.exe would read its arguments as commands. Run it with a shell."
    }
    $start.FileName = $file
    $process = [Diagnostics.Process]::Start($start)
    if (-not $background) { return Wait-Program $process $stdin }
    $process.StandardInput.BaseStream.Write($stdin, 0, $stdin.Length)
    $process.StandardInput.Close()
    0
  } finally {
    if ($scriptName) { Remove-Quietly $private }
  }
}

# Adds a line to the running command's stderr.
function Write-RunError([string]$text) {
  $bytes = $t.utf8.GetBytes("$text`n")
  Add-Output $t.run.err $bytes $bytes.Length
}

# Runs a call with $run as $t.run. Returns its exit code, which is 1 if it throws.
function Invoke-Run([string]$call, [hashtable]$run) {
  $t.run = $run
  try { [int](Invoke-Call $call) } catch {
    Write-RunError (Get-Reason $_)
    1
  }
}
