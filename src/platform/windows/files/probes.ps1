# The probes that read files. They change nothing.

# Returns "type|size|links|identity|target", or '' for a missing path. "links" is 2 if the file has other hard
# links, and "identity" is the same for all of them.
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

# Sends the Get-Entry of each path given, one field each.
function Send-Entries { foreach ($path in $args) { Send-Field (Get-Entry (Get-Native $path)) } }

# Returns a file's hash in hex, or '' if the path is not a file.
function Get-Sha256([string]$file) {
  if (-not [IO.File]::Exists($file)) { return '' }
  if (-not $t.sha256) { $t.sha256 = [Security.Cryptography.SHA256]::Create() }
  $stream = Open-WithRetry $file
  try { [BitConverter]::ToString($t.sha256.ComputeHash($stream)).Replace('-', '').ToLowerInvariant() }
  finally { $stream.Dispose() }
}

# Sends the hash of each path given, one field each.
function Send-Hashes { foreach ($path in $args) { Send-Field (Get-Sha256 (Get-Native $path)) } }

# Sends two fields: "file" if it is one, and at most $most bytes from the offset $from.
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

# Returns everything below a folder, parents first. It enters no link or mount.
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

# Sends one field: the relative names, each ended by "|", and then "whole". It is empty if they cannot all be
# listed.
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

# Sends one field for each path given: the mounted folders at and below it, relative to it and each ended by "|".
function Send-Mounts {
  foreach ($path in $args) {
    $folder = (Get-Native $path).TrimEnd('\', '/')
    $points = try { Find-Mounts (Get-Native $path) } catch {}
    Send-Field (-join @(foreach ($point in $points) { ".$($point.Substring($folder.Length))|" }))
  }
}
