# The start of the PowerShell library, used by both the shell and its worker (see library.ts). Comment lines are
# removed before sending. The library keeps to what Windows PowerShell 5.1 has, and prefers .NET to cmdlets,
# whose modules are slow to load. A flag arrives as a string: "1", or empty for false.
#
# All shared state is in the table $t. Its main keys:
#   isCore             whether this is PowerShell 7. Only `if ($t.isCore)` may hold what 5.1 lacks
#   mark, word         the reply's delimiter, and the status of the current part (see serve.ps1)
#   state, sessions    the state folder, and its sessions/ folder
#   session            the prefix of all of this session's files
#   journalDir         the folder of this session's journal
#   undo, room         the job's undo folder, and the bytes left for backups
#   run                the output streams and timeout of the running command
#   worker             the detached process that runs commands

$ErrorActionPreference = 'Stop'
$ProgressPreference = 'SilentlyContinue'
$t = @{
  utf8 = [Text.UTF8Encoding]::new($false)
  onWindows = [Environment]::OSVersion.Platform -eq 'Win32NT'
  isCore = $PSVersionTable.PSEdition -eq 'Core'
}
$t.exe = if ($t.onWindows) { '.exe' }
$t.powershell = [IO.Path]::Combine($PSHOME, $(if ($t.isCore) { 'pwsh' } else { 'powershell' }) + $t.exe)

# Each pipe that is being read takes a thread, so have enough of them ready.
$null = [Threading.ThreadPool]::SetMinThreads(32, 32)

# Commands share this console, so this makes them print UTF-8 whatever the host's code page. It fails if there
# is no console.
if ($t.onWindows) {
  try {
    [Console]::OutputEncoding = $t.utf8
    [Console]::InputEncoding = $t.utf8
  } catch {}
}

# Runs a call from calls.ts: a function's name, then its arguments. Each is "s" (text) or "b" (bytes), then
# base64.
function Invoke-Call([string]$call) {
  $words = $call.Split(' ')
  $values = [object[]]::new($words.Length - 1)
  for ($index = 1; $index -lt $words.Length; $index++) {
    $value = [Convert]::FromBase64String($words[$index].Substring(1))
    if ($words[$index][0] -ceq 's') { $value = $t.utf8.GetString($value) }
    $values[$index - 1] = $value
  }
  & $words[0] @values
}

# Fails the current call. The controller sends it in place of something that Windows cannot do.
function Stop-Call([string]$reason) { throw $reason }

# Returns the full path, in the system's own spelling.
function Get-Native([string]$path) { [IO.Path]::GetFullPath($path.Replace('\', '/')) }

# Returns the innermost message of an error record.
function Get-Reason($failure) { $failure.Exception.GetBaseException().Message.Trim() }

# Whether an error means that another process has the file open: a sharing or lock violation, ReplaceFile's code
# for those, or EAGAIN.
function Test-Busy($failure) {
  $cause = $failure.Exception.GetBaseException()
  $cause -is [IO.IOException] -and ($cause.HResult -eq 11 -or ($cause.HResult -band 0xffff) -in 32, 33, 1175)
}

# Runs the block, and retries for 3 s while the file is busy. Virus scanners and indexers open files for a
# moment.
function Invoke-WithRetry([string]$heldPath, [scriptblock]$attempt) {
  $waited = [Diagnostics.Stopwatch]::StartNew()
  while ($true) {
    try { return & $attempt } catch {
      if (-not (Test-Busy $_)) { throw }
      if ($waited.ElapsedMilliseconds -gt 3000) { throw "$heldPath is held open by another process." }
    }
    [Threading.Thread]::Sleep(100)
  }
}

# Opens a file for reading without blocking other processes.
function Open-Shared([string]$file) { [IO.File]::Open($file, 'Open', 'Read', 'ReadWrite, Delete') }

# Like Open-Shared, but waits for a busy file.
function Open-WithRetry([string]$file) { Invoke-WithRetry $file { Open-Shared $file } }

# Returns at most $most bytes of a stream, starting at the offset $from.
function Read-Bytes([IO.Stream]$stream, [long]$from, [long]$most) {
  $stream.Position = $from
  $count = [Math]::Max([long]0, [Math]::Min($most, $stream.Length - $from))
  , [IO.BinaryReader]::new($stream).ReadBytes($count)
}

# Returns a file's text, or '' if it cannot be opened.
function Read-Text([string]$file) {
  try { $stream = Open-Shared $file } catch { return '' }
  try { $t.utf8.GetString((Read-Bytes $stream 0 64MB)) } finally { $stream.Dispose() }
}

# Writes through a temporary file, so that a reader never sees part of the text.
function Write-Text([string]$file, [string]$text) {
  $temporary = "$file.$PID.draft"
  [IO.File]::WriteAllText($temporary, $text)
  Invoke-WithRetry $file {
    [IO.File]::Delete($file)
    [IO.File]::Move($temporary, $file)
  }
}

# Returns a path's attributes, or -1 if it does not exist. It does not follow a link. It calls the getter as a
# method, because PowerShell hides exceptions from properties.
function Get-Attributes([string]$file) { [int][IO.FileInfo]::new($file).get_Attributes() }

# Whether the result of Get-Attributes has this flag.
function Test-Attribute([int]$attributes, [IO.FileAttributes]$flag) {
  $attributes -ne -1 -and ($attributes -band [int]$flag) -ne 0
}

# Whether a volume is mounted on this FileSystemInfo. Such a folder is a junction to the volume's own name.
function Test-MountedFolder($info) {
  (Test-Attribute $info.Attributes ReparsePoint) -and "$(@($info.Target)[0])" -match 'Volume\{'
}

# Returns the mounted folders at and below a path. It enters no link or junction.
function Find-Mounts([string]$file) {
  if (-not (Test-Attribute (Get-Attributes $file) Directory)) { return }
  $waiting = [Collections.Generic.Queue[IO.DirectoryInfo]]::new()
  $waiting.Enqueue([IO.DirectoryInfo]::new($file))
  while ($waiting.Count -gt 0) {
    $info = $waiting.Dequeue()
    if (Test-MountedFolder $info) { $info.FullName }
    if (Test-Attribute $info.Attributes ReparsePoint) { continue }
    foreach ($inner in $info.GetDirectories()) { $waiting.Enqueue($inner) }
  }
}

# Removes a file or a tree. If the tree has a mounted folder, it removes nothing and throws.
function Remove-Tree([string]$file) {
  foreach ($point in Find-Mounts $file) {
    throw "$point is a mount point, and tssh removes nothing across a mount. Unmount it first."
  }
  Remove-Entry $file
}

# Does the work of Remove-Tree. For a link or junction, it removes only the link.
function Remove-Entry([string]$file) {
  $attributes = Get-Attributes $file
  if ($attributes -eq -1) { return }
  $isLink = Test-Attribute $attributes ReparsePoint
  $isFolder = Test-Attribute $attributes Directory
  if ((Test-Attribute $attributes ReadOnly) -and -not $isLink) { [IO.File]::SetAttributes($file, 'Normal') }
  if ($isFolder -and -not $isLink) {
    foreach ($inner in [IO.Directory]::GetFileSystemEntries($file)) { Remove-Entry $inner }
  }
  Invoke-WithRetry $file { if ($isFolder) { [IO.Directory]::Delete($file) } else { [IO.File]::Delete($file) } }
}

# Removes each path given, and ignores errors.
function Remove-Quietly { foreach ($file in $args) { try { Remove-Tree $file } catch {} } }

# Returns the paths in a folder that match a wildcard, or nothing if the folder cannot be read.
function Find-Entries([string]$folder, [string]$pattern) {
  try { [IO.Directory]::GetFileSystemEntries($folder, $pattern) } catch {}
}
