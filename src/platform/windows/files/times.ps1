# Sets file times, in the worker. A time is in seconds since 1970, or empty for now.

# Returns such a time as a DateTime in UTC.
function ConvertTo-Time([string]$seconds) {
  if ($seconds) { [DateTimeOffset]::FromUnixTimeSeconds($seconds).UtcDateTime } else { [DateTime]::UtcNow }
}

# Sets both times, and creates the file if it is missing.
function Set-Times([string]$path, [string]$accessed, [string]$written) {
  $file = Get-Native $path
  if ((Get-Attributes $file) -eq -1) { [IO.File]::Open($file, 'OpenOrCreate').Dispose() }
  Invoke-WithRetry $file {
    [IO.Directory]::SetLastWriteTimeUtc($file, (ConvertTo-Time $written))
    [IO.Directory]::SetLastAccessTimeUtc($file, (ConvertTo-Time $accessed))
  }
}
