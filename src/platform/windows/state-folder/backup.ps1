# Backs up what a file operation replaces, for "tssh rollback". The operation goes ahead even if no backup can
# be made.

# Sets the job's undo folder, the total bytes allowed for backups, and the most for one backup.
function Set-Undo([string]$undo, [long]$room, [long]$mostEach) {
  $t.undo, $t.room, $t.mostEach = "$($t.state)/$undo", $room, $mostEach
}

# Returns roughly how many bytes a file or tree takes.
function Measure-Tree([string]$file) {
  if ([IO.File]::Exists($file)) { return [IO.FileInfo]::new($file).Length }
  $size = [long]0
  foreach ($info in Get-Below $file) { $size += 4096 + $(if ($info -is [IO.FileInfo]) { $info.Length }) }
  $size
}

# Copies a file or tree. Returns "kept SIZE:HASH", or "lost SIZE:" if it is too large or copying fails.
function Save-Copy([string]$file, [string]$copy) {
  $size = ''
  try {
    $size = Measure-Tree $file
    if ($size -gt $t.mostEach -or $size -gt $t.room) { return "lost ${size}:" }
    Remove-Tree $copy
    Copy-Tree $file $copy
    $t.room -= $size + 4096
    "kept ${size}:$(Get-BackupHash $copy)"
  } catch {
    Remove-Quietly $copy
    "lost ${size}:"
  }
}

# Backs up a path, and appends its undo entry (see undo-log.ts). The entry gives the type as a POSIX mode, so that
# both platforms have one format. With $mayHaveRun, an existing entry is kept: a second backup would copy the new
# content. Sends a "no-backup" field if the copy or the entry could not be written.
function Save-Backup([string]$name, [string]$path, [string]$wanted, [string]$record, [string]$mayHaveRun) {
  $mode, $how, $measure = '0', 'lost', ':'
  try {
    $log = "$($t.undo)/log"
    if ($mayHaveRun -and (Read-Text $log) -match "(?m)^$name .*\}$") { return }
    $null = [IO.Directory]::CreateDirectory($t.undo)
    $file = Get-Native $path
    $type = (Get-Entry $file).Split('|')[0]
    $mode = @{ '' = '0'; file = '81b6'; directory = '41ff'; mount = '41ff'; symlink = 'a1ff' }[$type]
    $saved = if (-not $type) { 'absent :' } elseif ($wanted -eq 'attributes') { 'attributes :' } else { Save-Copy $file "$($t.undo)/$name" }
    $how, $measure = $saved.Split(' ')
    $start = if ($t.logIsCut) { " cut`n" } else { '' }
    [IO.File]::AppendAllText($log, "$start$name $mode 0 0 $how {`"found`":`"$mode 0 0 $how $measure`",$($record.Substring(1))`n")
    $t.logIsCut = ''
  } catch { $t.logIsCut = '1' }
  if ($how -eq 'lost' -or $t.logIsCut) { Send-Field "no-backup $name $mode $($measure.Split(':')[0]) $($t.logIsCut)" }
}
