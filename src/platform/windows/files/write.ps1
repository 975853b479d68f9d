# Writes a file: first to a temporary file beside it, which is verified and then swapped in.

# Asks the controller for an upload, and writes it to the stream. It reads all of it even if writing fails,
# because any lines left over would be taken for requests.
function Receive-Upload([IO.Stream]$stream, [long]$size) {
  Send-Part send
  $failure = $null
  while ($size -gt 0) {
    $line = Receive-Line
    if ($null -eq $line) {
      $stream.Dispose()
      Remove-Quietly $stream.Name
      Exit-Shell
    }
    $bytes = [Convert]::FromBase64String($line)
    $size -= $bytes.Length
    # Most of an upload is spent waiting for lines, when the timer sends no heartbeat.
    $t.replies.WriteLine()
    if (-not $failure) { try { $stream.Write($bytes, 0, $bytes.Length) } catch { $failure = $_ } }
  }
  if ($failure) { throw $failure }
}

# Creates the temporary file. $origin says where the content is: 'request' ($source is the bytes), 'stream' (an
# upload) or 'host' ($source is a path).
function Write-Temporary([string]$temporary, [string]$file, [long]$size, [string]$origin, $source) {
  $stream = [IO.File]::Open($temporary, 'CreateNew', 'Write', 'None')
  try {
    if ([IO.File]::Exists($file)) { Copy-Protection $file $temporary }
    elseif ($origin -eq 'host') { Copy-Protection $source $temporary }
    if ($origin -eq 'request') { $stream.Write($source, 0, $source.Length) }
    elseif ($origin -eq 'stream') { Receive-Upload $stream $size }
    else {
      $original = Open-WithRetry $source
      try { $original.CopyTo($stream) } finally { $original.Dispose() }
    }
    $stream.Flush($true)
  } finally { $stream.Dispose() }
}

# Runs the step's check_cmd on the temporary file, and throws if it fails.
function Assert-Accepted([string]$temporary, [string]$check, [long]$limitMs) {
  $env:TSSH_FILE = $temporary
  try { $run = Invoke-Captured $check $limitMs } finally { $env:TSSH_FILE = $null }
  if ($run.code -eq 0) { return }
  $output = ($t.utf8.GetString($run.out.stream.ToArray()) + $t.utf8.GetString($run.err.stream.ToArray())).Trim() -split '\r?\n'
  throw "check_cmd rejected the new content (exit $($run.code)):`n$($output[-20..-1] -join "`n")"
}

# Overwrites the file, which keeps its hard links. It extends the file first, so a full disk leaves the old
# bytes intact.
function Write-InPlace([string]$temporary, [string]$file) {
  $source = Open-WithRetry $temporary
  try {
    $stream = Invoke-WithRetry $file { [IO.File]::Open($file, 'Open', 'Write', 'Read') }
    try {
      if ($source.Length -gt $stream.Length) { $stream.SetLength($source.Length) }
      $source.CopyTo($stream)
      $stream.SetLength($source.Length)
    } finally { $stream.Dispose() }
  } finally { $source.Dispose() }
}

# Swaps the file with ReplaceFile, which keeps the ACL. ReplaceFile gets a backup name, because without one it
# can fail after it has deleted the old file.
function Write-ByReplace([string]$temporary, [string]$file) {
  $old = "$temporary.old"
  try { Invoke-WithRetry $file { [IO.File]::Replace($temporary, $file, $old, $true) } } finally {
    if (-not [IO.File]::Exists($file) -and [IO.File]::Exists($old)) { [IO.File]::Move($old, $file) }
    Remove-Quietly $old
  }
}

# Puts the temporary file's content in place, and keeps the old file's attributes.
function Install-Temporary([string]$temporary, [string]$file, [string]$inPlace) {
  $attributes = Get-Attributes $file
  if ($attributes -eq -1) { return Invoke-WithRetry $file { [IO.File]::Move($temporary, $file) } }
  if (Test-Attribute $attributes Directory) { throw "$file is a directory." }
  # Use the name as it is spelled on disk. Otherwise the file would take on the step's letter case.
  $file = [IO.Directory]::GetFiles([IO.Path]::GetDirectoryName($file), [IO.Path]::GetFileName($file))[0]
  if (Test-Attribute $attributes ReadOnly) { [IO.File]::SetAttributes($file, 'Normal') }
  try { if ($inPlace) { Write-InPlace $temporary $file } else { Write-ByReplace $temporary $file } } finally {
    # A backup program finds changed files by their Archive attribute. A cast would refuse the attributes that .NET
    # has no name for, such as "pinned".
    $kept = [Enum]::ToObject([IO.FileAttributes], $attributes -bor [int][IO.FileAttributes]::Archive)
    [IO.File]::SetAttributes($file, $kept)
  }
}

# Does one write operation. The part's word becomes 75, "stale", if the file or its source on the host has
# changed since the controller read it.
function Write-File(
  [string]$path, [string]$temporaryName, [long]$size, [string]$hash, [string]$inPlace, [string]$basedOn,
  [string]$check, [long]$limitMs, [string]$origin, $source
) {
  $file = Get-Native $path
  $temporary = [IO.Path]::Combine([IO.Path]::GetDirectoryName($file), $temporaryName)
  if ($origin -eq 'host') {
    $source = Get-Native $source
    if (-not [IO.File]::Exists($source)) { return $t.word = '75' }
  }
  try { [IO.File]::WriteAllText("$($t.journalDir)/temporary.$PID", $temporary) } catch {}
  try {
    Write-Temporary $temporary $file $size $origin $source
    if ((Get-Sha256 $temporary) -ne $hash) {
      if ($origin -eq 'host') { return $t.word = '75' }
      throw 'The content did not arrive whole.'
    }
    if ($check) { Assert-Accepted $temporary $check $limitMs }
    if (-not (Test-Basis $file $basedOn)) {
      # A lost shell may have written it, or another session if this machine has two inventory names.
      if (Test-Basis $file $hash) { return }
      return $t.word = '75'
    }
    $pidFile = Open-PidFile writing
    try { Install-Temporary $temporary $file $inPlace } finally { Close-PidFile $pidFile }
  } finally { Remove-Quietly $temporary }
}
