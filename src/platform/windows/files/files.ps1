# File operations. Each is safe to repeat after a reconnect.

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

# Renames a file or a tree. With $mayHaveRun, a missing source means that a lost shell has already moved it.
function Move-Path([string]$path, [string]$newPath, [string]$mayHaveRun) {
  $from, $to = (Get-Native $path), (Get-Native $newPath)
  $attributes = Get-Attributes $from
  if ($mayHaveRun -and $attributes -eq -1) { return }
  # Copy and delete instead: a move cannot cross drives, and a file moved out of the state folder would keep
  # that folder's ACL.
  if ($from.StartsWith($t.state, 'OrdinalIgnoreCase') -or [IO.Path]::GetPathRoot($from) -ne [IO.Path]::GetPathRoot($to)) {
    Copy-Tree $from $to
    return Remove-Tree $from
  }
  if ([IO.File]::Exists($to) -and -not (Test-Attribute $attributes Directory)) { Remove-Tree $to }
  Invoke-WithRetry $from { [IO.Directory]::Move($from, $to) }
}
