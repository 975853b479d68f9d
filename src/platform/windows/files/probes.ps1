# Questions about files. Each sends one field for each path.

# Its type, size, whether it has other hard links, a name that all its names share, and a link's target.
function Get-Entry([string]$file) {
  $info = [IO.FileInfo]::new($file)
  $attributes = [int]$info.get_Attributes()
  if ($attributes -eq -1) { return '' }
  $isFolder = Test-Attribute $attributes Directory
  if ($isFolder) { $info = [IO.DirectoryInfo]::new($file) }
  if (Test-Attribute $attributes ReparsePoint) {
    $target = "$(@($info.Target)[0])"
    if ($info.LinkType -in 'SymbolicLink', 'Junction' -and $target -notmatch 'Volume\{') {
      return "symlink|0|1|$($info.FullName)|$target"
    }
    if ($isFolder) { return "mount|0|1|$($info.FullName)" }
  }
  if ($isFolder) { return "directory|0|1|$($info.FullName)" }
  if ($info.LinkType -ne 'HardLink') { return "file|$($info.Length)|1|$($info.FullName)" }
  "file|$($info.Length)|2|$($info.CreationTimeUtc.Ticks):$($info.LastWriteTimeUtc.Ticks):$($info.Length)"
}

function Send-Entries { foreach ($path in $args) { Send-Field (Get-Entry (Get-Native $path)) } }

# Nothing for all but a file.
function Get-Sha256([string]$file) {
  if (-not [IO.File]::Exists($file)) { return '' }
  if (-not $t.sha256) { $t.sha256 = [Security.Cryptography.SHA256]::Create() }
  $stream = Open-WithRetry $file
  try { [BitConverter]::ToString($t.sha256.ComputeHash($stream)).Replace('-', '').ToLowerInvariant() }
  finally { $stream.Dispose() }
}

function Send-Hashes { foreach ($path in $args) { Send-Field (Get-Sha256 (Get-Native $path)) } }

# Two fields: whether it is a file, and its bytes.
function Send-Bytes([string]$path, [long]$from, [long]$most) {
  $file = Get-Native $path
  if (-not [IO.File]::Exists($file)) {
    Send-Field ''
    Send-Field ''
    return
  }
  $stream = Open-WithRetry $file
  try { $bytes = Read-Bytes $stream $from $most } finally { $stream.Dispose() }
  Send-Field file
  Send-Field $bytes
}

# Parents first, across no link or mount.
function Get-Below([string]$folder) {
  $waiting = [Collections.Generic.Queue[IO.DirectoryInfo]]::new()
  $waiting.Enqueue([IO.DirectoryInfo]::new($folder))
  while ($waiting.Count -gt 0) {
    foreach ($info in $waiting.Dequeue().GetFileSystemInfos()) {
      $info
      if ($info -is [IO.DirectoryInfo] -and -not (Test-Attribute $info.Attributes ReparsePoint)) { $waiting.Enqueue($info) }
    }
  }
}

# The relative names, and a last word if that is all.
function Send-Below([string]$path, [int]$most) {
  $folder = Get-Native $path
  $start = $folder.TrimEnd('\', '/').Length + 1
  $names = [Text.StringBuilder]::new()
  try {
    if ([IO.Directory]::Exists($folder)) {
      Get-Below $folder | & {
        process {
          if ($names.Append($_.FullName.Substring($start)).Append('|').Length -gt $most) { throw 'too many' }
        }
      }
    }
    Send-Field $names.Append('whole').ToString()
  } catch { Send-Field '' }
}
