# Writing a file: beside its destination, verified, then swapped in.

# Whatever goes wrong, all of the upload is read, so that none of it is taken for a request.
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
    if (-not $failure) { try { $stream.Write($bytes, 0, $bytes.Length) } catch { $failure = $_ } }
  }
  if ($failure) { throw $failure }
}

function Write-Draft([string]$draft, [string]$file, [long]$size, [string]$origin, $source) {
  $stream = [IO.File]::Open($draft, 'CreateNew', 'Write', 'None')
  try {
    if ([IO.File]::Exists($file)) { Copy-Protection $file $draft }
    elseif ($origin -eq 'host') { Copy-Protection $source $draft }
    if ($origin -eq 'request') { $stream.Write($source, 0, $source.Length) }
    elseif ($origin -eq 'stream') { Receive-Upload $stream $size }
    else {
      $original = Open-Patiently $source
      try { $original.CopyTo($stream) } finally { $original.Dispose() }
    }
    $stream.Flush($true)
  } finally { $stream.Dispose() }
}

function Assert-Accepted([string]$draft, [string]$check, [long]$limitMs) {
  $env:TSSH_FILE = $draft
  try { $run = Invoke-Captured $check $limitMs } finally { $env:TSSH_FILE = $null }
  if ($run.code -eq 0) { return }
  $said = ($t.utf8.GetString($run.out.ToArray()) + $t.utf8.GetString($run.err.ToArray())).Trim() -split '\r?\n'
  throw "check_cmd rejected the new content (exit $($run.code)):`n$($said[-20..-1] -join "`n")"
}

# Keeps a file's hard links. It grows first, so a full disk leaves the old bytes.
function Write-InPlace([string]$draft, [string]$file) {
  $source = Open-Patiently $draft
  try {
    $stream = Invoke-Patiently $file { [IO.File]::Open($file, 'Open', 'Write', 'Read') }
    try {
      if ($source.Length -gt $stream.Length) { $stream.SetLength($source.Length) }
      $source.CopyTo($stream)
      $stream.SetLength($source.Length)
    } finally { $stream.Dispose() }
  } finally { $source.Dispose() }
}

# ReplaceFile keeps the ACL. Given no name for the old file, it can fail after it has deleted that.
function Write-Instead([string]$draft, [string]$file) {
  $old = "$draft.old"
  try { Invoke-Patiently $file { [IO.File]::Replace($draft, $file, $old, $true) } } finally {
    if (-not [IO.File]::Exists($file) -and [IO.File]::Exists($old)) { [IO.File]::Move($old, $file) }
    Remove-Quietly $old
  }
}

function Install-Draft([string]$draft, [string]$file, [string]$inPlace) {
  $attributes = Get-Attributes $file
  if ($attributes -eq -1) { return Invoke-Patiently $file { [IO.File]::Move($draft, $file) } }
  if (Test-Attribute $attributes Directory) { throw "$file is a directory." }
  # It would otherwise be renamed to the spelling of the state.
  $file = [IO.Directory]::GetFiles([IO.Path]::GetDirectoryName($file), [IO.Path]::GetFileName($file))[0]
  if (Test-Attribute $attributes ReadOnly) { [IO.File]::SetAttributes($file, 'Normal') }
  try { if ($inPlace) { Write-InPlace $draft $file } else { Write-Instead $draft $file } } finally {
    # A backup program finds changed files by their Archive attribute.
    [IO.File]::SetAttributes($file, [IO.FileAttributes]($attributes -bor [int][IO.FileAttributes]::Archive))
  }
}

# The word 75 says that the file, or the source on the host, is not the one that the content was made from.
function Write-File(
  [string]$path, [string]$draftName, [long]$size, [string]$hash, [string]$inPlace, [string]$basedOn,
  [string]$again, [string]$check, [long]$limitMs, [string]$origin, $source
) {
  $file = Get-Native $path
  $draft = [IO.Path]::Combine([IO.Path]::GetDirectoryName($file), $draftName)
  if ($origin -eq 'host') {
    $source = Get-Native $source
    if (-not [IO.File]::Exists($source)) { return $t.word = '75' }
  }
  try { [IO.File]::WriteAllText("$($t.job)/temporary.$PID", $draft) } catch {}
  try {
    Write-Draft $draft $file $size $origin $source
    if ((Get-Sha256 $draft) -ne $hash) {
      if ($origin -eq 'host') { return $t.word = '75' }
      throw 'The content did not arrive whole.'
    }
    if ($check) { Assert-Accepted $draft $check $limitMs }
    if ($basedOn) {
      $found = if ((Get-Attributes $file) -eq -1) { 'none' } else { Get-Sha256 $file }
      if ($again -and $found -eq $hash) { return }
      if ($found -ne $basedOn) { return $t.word = '75' }
    }
    $sign = Open-Sign writing
    try { Install-Draft $draft $file $inPlace } finally { Close-Sign $sign }
  } finally { Remove-Quietly $draft }
}
