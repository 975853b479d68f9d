# Keeping what a file operation replaces, for "tssh rollback". Not being able to keep is no failure.

function Set-Undo([string]$undo, [long]$room, [long]$mostEach) {
  $t.undo, $t.room, $t.mostEach = "$($t.state)/$undo", $room, $mostEach
}

function Measure-Tree([string]$file) {
  if ([IO.File]::Exists($file)) { return [IO.FileInfo]::new($file).Length }
  $size = [long]0
  foreach ($info in Get-Below $file) { $size += 4096 + $(if ($info -is [IO.FileInfo]) { $info.Length }) }
  $size
}

function Save-Copy([string]$file, [string]$copy) {
  try {
    $size = Measure-Tree $file
    if ($size -gt $t.mostEach -or $size -gt $t.room) { return 'lost' }
    Remove-Tree $copy
    Copy-Tree $file $copy
    $t.room -= $size + 4096
    'kept'
  } catch {
    Remove-Quietly $copy
    'lost'
  }
}

# The log gives a type as POSIX does, in a mode. For an operation that may have happened, what was kept stands.
function Save-Backup([string]$name, [string]$path, [string]$wanted, [string]$record, [string]$mayHaveRun) {
  try {
    $log = "$($t.undo)/log"
    if ($mayHaveRun -and (Read-Text $log) -match "(?m)^$name ") { return }
    $null = [IO.Directory]::CreateDirectory($t.undo)
    $file = Get-Native $path
    $type = (Get-Entry $file).Split('|')[0]
    $mode = @{ '' = '0'; file = '81b6'; directory = '41ff'; mount = '41ff'; symlink = 'a1ff' }[$type]
    $how = if (-not $type) { 'absent' } elseif ($wanted -eq 'attributes') { $wanted } else { Save-Copy $file "$($t.undo)/$name" }
    [IO.File]::AppendAllText($log, "$name $mode 0 0 $how $record`n")
  } catch {}
}
