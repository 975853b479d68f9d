# Windows services. The shell reads their status, and the worker starts, stops and configures them.

# Returns the service's controller, or nothing if there is no such service.
function Find-Service([string]$name) {
  if (-not $t.hasServices) { Add-Type -AssemblyName System.ServiceProcess }
  $t.hasServices = $true
  $service = [ServiceProcess.ServiceController]::new($name)
  try { $null = $service.get_Status() } catch {
    if ($_.Exception.GetBaseException().NativeErrorCode -eq 1060) { return }
    throw
  }
  $service
}

# Sends one field for each name given: "STATUS START-TYPE", or empty for a missing service.
function Send-Services {
  foreach ($name in $args) {
    $service = Find-Service $name
    Send-Field $(if ($service) { "$($service.get_Status()) $($service.get_StartType())" })
    if ($service) { $service.Dispose() }
  }
}

# Waits until the service is no longer starting or stopping. Throws after the step's timeout, or two minutes.
function Wait-Service($service) {
  $timeoutMs = if ($t.run.limitMs -gt 0) { $t.run.limitMs } else { 120000 }
  $waited = [Diagnostics.Stopwatch]::StartNew()
  while ($true) {
    $service.Refresh()
    if ("$($service.Status)" -notmatch 'Pending') { return }
    if ($waited.ElapsedMilliseconds -gt $timeoutMs) {
      throw "$($service.ServiceName) is still in the state $($service.Status) after $($timeoutMs / 1000) s."
    }
    [Threading.Thread]::Sleep(100)
  }
}

# Sets the start type to Automatic, Manual or Disabled.
function Set-StartType($service, [string]$mode) {
  if (-not $t.manager) {
    $t.manager = Add-Type -Namespace Tssh -Name Manager -PassThru -MemberDefinition @'
[DllImport("advapi32.dll", SetLastError = true)]
static extern bool ChangeServiceConfigW(SafeHandle service, int type, int start, int errorControl, IntPtr program,
  IntPtr group, IntPtr tag, IntPtr dependencies, IntPtr account, IntPtr password, IntPtr displayName);
public static int SetStart(SafeHandle service, int start) {
  IntPtr same = IntPtr.Zero;
  return ChangeServiceConfigW(service, -1, start, -1, same, same, same, same, same, same, same)
    ? 0 : Marshal.GetLastWin32Error();
}
'@
  }
  $handle = $service.get_ServiceHandle()
  try { $refusal = $t.manager::SetStart($handle, [int][ServiceProcess.ServiceStartMode]$mode) } finally { $handle.Dispose() }
  if ($refusal) { throw [ComponentModel.Win32Exception]::new($refusal) }
}

# Starts or resumes a service, and waits for it.
function Start-One($service) {
  Wait-Service $service
  if ($service.Status -eq 'Running') { return }
  # Windows cannot start a disabled service. Manual allows that, and still does not start it at boot.
  if ($service.StartType -eq 'Disabled') { Set-StartType $service Manual }
  if ($service.Status -eq 'Paused') { $service.Continue() } else { $service.Start() }
  Wait-Service $service
}

# Stops a service and its running dependents. Returns those dependents, in the order in which they were stopped.
function Stop-One($service) {
  foreach ($each in @($service.DependentServices) + $service) {
    if (-not $each) { continue }
    Wait-Service $each
    if ($each.Status -eq 'Stopped') { continue }
    $each.Stop()
    # A service may take a moment to say that it is stopping.
    for ($look = 0; $look -lt 20 -and $each.Status -eq 'Running'; $look++) {
      [Threading.Thread]::Sleep(100)
      $each.Refresh()
    }
    Wait-Service $each
    if ($each.ServiceName -ne $service.ServiceName) { $each }
  }
}

# Does one action of services.ts. A restart also starts the dependents that it stopped.
function Invoke-ServiceAction([string]$action, [string]$name, [int]$settleMs) {
  $service = Find-Service $name
  if (-not $service) { throw "The host has no service $name." }
  try {
    if ($action -eq 'enable') { Set-StartType $service Automatic }
    if ($action -eq 'disable') { Set-StartType $service Disabled }
    $dependents = @(if ($action -in 'stop', 'restart') { Stop-One $service })
    if ($action -in 'start', 'restart') {
      [Array]::Reverse($dependents)
      foreach ($each in @($service) + $dependents) { Start-One $each }
      [Threading.Thread]::Sleep($settleMs)
    }
  } finally { $service.Dispose() }
}
