# Reads and writes the registry. The shell reads, and the worker writes. A value's data travels as a list of
# strings: its text, its lines, a signed number, or base64.

# Opens a root key in the 32-bit or 64-bit view.
function Open-Hive([string]$hive, [string]$view) { [Microsoft.Win32.RegistryKey]::OpenBaseKey($hive, $view) }

# Sends one field: empty if the key is missing, "key" if only the value is, or else its kind and data separated
# by NULs.
function Send-Value([string]$hive, [string]$view, [string]$path, [string]$name) {
  $key = (Open-Hive $hive $view).OpenSubKey($path)
  if (-not $key) { return Send-Field '' }
  try {
    $data = $key.GetValue($name, $null, 'DoNotExpandEnvironmentNames')
    if ($null -eq $data) { return Send-Field key }
    if ($data -is [byte[]]) { $data = [Convert]::ToBase64String($data) }
    Send-Field ((@("$($key.GetValueKind($name))") + $data) -join "`0")
  } finally { $key.Dispose() }
}

# Creates the key, and sets the value if a kind is given. The remaining arguments are the data.
function Set-Value([string]$hive, [string]$view, [string]$path, [string]$name, [string]$kind) {
  $data = $args[0]
  if ($kind -eq 'MultiString') { $data = [string[]]$args }
  if ($kind -eq 'DWord') { $data = [int]$data }
  if ($kind -eq 'QWord') { $data = [long]$data }
  if ($kind -eq 'Binary') { $data = [Convert]::FromBase64String($data) }
  $key = (Open-Hive $hive $view).CreateSubKey($path)
  try { if ($kind) { $key.SetValue($name, $data, [Microsoft.Win32.RegistryValueKind]$kind) } } finally { $key.Dispose() }
}

# Removes a value, if it exists.
function Remove-Value([string]$hive, [string]$view, [string]$path, [string]$name) {
  $key = (Open-Hive $hive $view).OpenSubKey($path, $true)
  if ($key) { try { $key.DeleteValue($name, $false) } finally { $key.Dispose() } }
}
