# Gathers the host's facts during the handshake. A fact that is missing, or that this login may not read, is
# empty.

# Sends a field "name=value" for each value that the block returns.
function Send-Fact([string]$name, [scriptblock]$finding) {
  $found = try { & $finding } catch { '' }
  foreach ($each in $found) { Send-Field "$name=$each" }
}

# Returns a registry value below HKEY_LOCAL_MACHINE, or $null.
function Get-MachineValue([string]$key, [string]$name) {
  [Microsoft.Win32.Registry]::GetValue("HKEY_LOCAL_MACHINE\$key", $name, $null)
}

# Whether this login has an administrator's rights.
function Test-Elevated {
  if (-not $t.onWindows) { return $false }
  $login = [Security.Principal.WindowsPrincipal]::new([Security.Principal.WindowsIdentity]::GetCurrent())
  $login.IsInRole([Security.Principal.WindowsBuiltInRole]::Administrator)
}

# Returns the physical memory in bytes.
function Get-Memory {
  if ($t.isCore) { return [GC]::GetGCMemoryInfo().TotalAvailableMemoryBytes }
  Add-Type -AssemblyName Microsoft.VisualBasic
  [Microsoft.VisualBasic.Devices.ComputerInfo]::new().TotalPhysicalMemory
}

# Returns "ADDRESS INTERFACE" for each IP address.
function Get-Addresses {
  foreach ($device in [Net.NetworkInformation.NetworkInterface]::GetAllNetworkInterfaces()) {
    foreach ($unicast in $device.GetIPProperties().UnicastAddresses) { "$($unicast.Address) $($device.Name)" }
  }
}

# Returns "ADDRESS INTERFACE" for each default gateway of an interface that is up.
function Get-Gateways {
  foreach ($device in [Net.NetworkInformation.NetworkInterface]::GetAllNetworkInterfaces()) {
    if ($device.OperationalStatus -eq 'Down') { continue }
    foreach ($gateway in $device.GetIPProperties().GatewayAddresses) { "$($gateway.Address) $($device.Name)" }
  }
}

# Sends all the fields that facts.ts reads.
function Send-Facts {
  $version = 'SOFTWARE\Microsoft\Windows NT\CurrentVersion'
  $memory = 'SYSTEM\CurrentControlSet\Control\Session Manager\Memory Management'
  $bios = 'HARDWARE\DESCRIPTION\System\BIOS'
  Send-Fact host { [Net.Dns]::GetHostName() }
  Send-Fact domain { [Net.NetworkInformation.IPGlobalProperties]::GetIPGlobalProperties().DomainName }
  Send-Fact version { [Environment]::OSVersion.Version.ToString(3) }
  Send-Fact product { Get-MachineValue $version ProductName }
  Send-Fact release { Get-MachineValue $version DisplayVersion }
  Send-Fact architecture { $env:PROCESSOR_ARCHITECTURE }
  Send-Fact processors { [Environment]::ProcessorCount }
  Send-Fact memory { Get-Memory }
  Send-Fact swap { foreach ($file in Get-MachineValue $memory ExistingPageFiles) { [IO.FileInfo]::new($file.Substring(4)).Length } }
  Send-Fact maker { foreach ($value in 'SystemManufacturer', 'SystemProductName') { Get-MachineValue $bios $value } }
  Send-Fact address { Get-Addresses }
  Send-Fact gateway { Get-Gateways }
  Send-Fact machine { Get-MachineValue 'SOFTWARE\Microsoft\Cryptography' MachineGuid }
  Send-Fact boot { Get-MachineValue "$memory\PrefetchParameters" BootId }
  Send-Fact user { [Environment]::UserName }
  Send-Fact elevated { Test-Elevated }
  Send-Fact home { $env:USERPROFILE }
  Send-Fact system { $env:SystemRoot }
}
