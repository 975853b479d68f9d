# The registry. The shell reads it, and the worker writes it. A value's data is a list of texts: its one text,
# its lines, a signed number, or base64.

function Open-Hive([string]$hive, [string]$view) { [Microsoft.Win32.RegistryKey]::OpenBaseKey($hive, $view) }

# One field: nothing without the key, "key" without the value, or its kind and data with NULs between them.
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

# Without a kind, it only makes the key. The further arguments are the data.
function Set-Value([string]$hive, [string]$view, [string]$path, [string]$name, [string]$kind) {
  $data = $args[0]
  if ($kind -eq 'MultiString') { $data = [string[]]$args }
  if ($kind -eq 'DWord') { $data = [int]$data }
  if ($kind -eq 'QWord') { $data = [long]$data }
  if ($kind -eq 'Binary') { $data = [Convert]::FromBase64String($data) }
  $key = (Open-Hive $hive $view).CreateSubKey($path)
  try { if ($kind) { $key.SetValue($name, $data, [Microsoft.Win32.RegistryValueKind]$kind) } } finally { $key.Dispose() }
}

function Remove-Value([string]$hive, [string]$view, [string]$path, [string]$name) {
  $key = (Open-Hive $hive $view).OpenSubKey($path, $true)
  if ($key) { try { $key.DeleteValue($name, $false) } finally { $key.Dispose() } }
}
