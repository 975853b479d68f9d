# File operations. Each is safe to repeat after a reconnect.

# Whether a path is as the controller read it: "none" for nothing, a type, or a file's hash. '' accepts anything.
function Test-Basis([string]$file, [string]$basedOn) {
  if (-not $basedOn) { return $true }
  $type = (Get-Entry $file).Split('|')[0] -replace '^mount$', 'directory' -replace '^$', 'none'
  $basedOn -eq $type -or ($basedOn.Length -eq 64 -and $basedOn -eq (Get-Sha256 $file))
}

# Ends the part with 75, "stale", unless the path is as one of the further arguments says.
function Assert-Basis([string]$path) {
  foreach ($basedOn in $args) { if (Test-Basis (Get-Native $path) $basedOn) { return } }
  $t.word = '75'
}

# Skips the rest of the part, as done, if the path is gone. A lost shell has then moved it.
function Skip-IfGone([string]$path) { $t.isDone = (Get-Attributes (Get-Native $path)) -eq -1 }

# Records a temporary folder or copy, so that it is removed at the end of the session if it is still there.
function Register-Temporary([string]$path) {
  $file = Get-Native $path
  try { [IO.File]::WriteAllText("$($t.journalDir)/temporary$([IO.Path]::GetFileName($file))", $file) } catch {}
}

# Creates a directory, if it is missing.
function New-Directory([string]$path) { $null = [IO.Directory]::CreateDirectory((Get-Native $path)) }

# Removes a file or a tree.
function Remove-Path([string]$path) { Remove-Tree (Get-Native $path) }

# Removes a directory, and throws if it is not empty.
function Remove-Empty([string]$path) {
  $folder = Get-Native $path
  if ([IO.Directory]::Exists($folder)) { [IO.Directory]::Delete($folder) }
}

# Copies a file. The copy gets a private ACL, if the original has one, before it gets any content.
function Copy-File([string]$from, [string]$to) {
  $source = Open-WithRetry $from
  try {
    $copy = [IO.File]::Open($to, 'Create', 'Write', 'None')
    try {
      Copy-Protection $from $to
      $source.CopyTo($copy)
    } finally { $copy.Dispose() }
  } finally { $source.Dispose() }
}

# Copies a file or a tree. Throws if it meets a link.
function Copy-Tree([string]$from, [string]$to) {
  $attributes = Get-Attributes $from
  if (Test-Attribute $attributes ReparsePoint) { throw "$from is a link, which tssh cannot copy on Windows." }
  if (-not (Test-Attribute $attributes Directory)) { return Copy-File $from $to }
  $null = [IO.Directory]::CreateDirectory($to)
  Copy-Protection $from $to
  foreach ($inner in [IO.Directory]::GetFileSystemEntries($from)) {
    Copy-Tree $inner ([IO.Path]::Combine($to, [IO.Path]::GetFileName($inner)))
  }
}

# Renames within one drive. It replaces a file, but not a directory.
function Move-Entry([string]$from, [string]$to) {
  if ([IO.File]::Exists($to)) { Remove-Tree $to }
  Invoke-WithRetry $from { [IO.Directory]::Move($from, $to) }
}

# Renames a file or a tree. Where that takes a copy, it is made under the temporary name, and the original is
# removed only when the copy has the new name.
function Move-Path([string]$path, [string]$newPath, [string]$temporary) {
  $from, $to = (Get-Native $path), (Get-Native $newPath)
  # A move cannot cross drives, and a file moved out of the state folder would keep that folder's ACL.
  if (-not $from.StartsWith($t.state, 'OrdinalIgnoreCase') -and [IO.Path]::GetPathRoot($from) -eq [IO.Path]::GetPathRoot($to)) {
    return Move-Entry $from $to
  }
  Register-Temporary $temporary
  $copy = Get-Native $temporary
  try {
    Copy-Tree $from $copy
    Move-Entry $copy $to
  } finally { Remove-Quietly $copy }
  Remove-Tree $from
}
