# Stores a command's output in bounded space. An output is a table:
#   stream     where bytes go now. Without one, and without "file", they are discarded
#   file       for a journal: the output is stored in segments named FILE.OFFSET, and old ones are removed. The offset
#              starts at 10^15, which makes the names sort in order
#   offset     the number of bytes that the command has printed
#   keepsAll   the controller wants every byte, so the command waits while too much is unsent
#   isCut      an output in memory has lost its beginning

# Returns the paths of an output's segments, oldest first.
function Get-Segments([string]$file) {
  $segments = [string[]]@(Find-Entries ([IO.Path]::GetDirectoryName($file)) "$([IO.Path]::GetFileName($file)).1*")
  [Array]::Sort($segments, [StringComparer]::Ordinal)
  , $segments
}

# Closes the current segment, if there is one.
function Close-Segment([hashtable]$output) {
  if ($output.stream) { try { $output.stream.Dispose() } catch {} }
  $output.stream = $null
}

# Removes all segments but the newest $kept.
function Limit-Segments([hashtable]$output, [int]$kept) {
  $segments = Get-Segments $output.file
  for ($index = 0; $index -lt $segments.Length - $kept; $index++) { Remove-Quietly $segments[$index] }
}

# Whether the command may print more. With keepsAll, the shell removes what it has sent (see Send-Printed), so wait
# for that while a shell lives.
function Test-Room([hashtable]$output) {
  if ($output.stream -or -not $output.keepsAll -or (Get-Segments $output.file).Length -lt 8) { return $true }
  if (Get-LivePidFiles "$($t.session)~shell") { return $false }
  Limit-Segments $output 7
  $true
}

# Adds bytes to the current segment, which ends at 2 MiB. It is unbuffered, so that the shell can send live output.
function Add-ToSegment([hashtable]$output, [byte[]]$bytes, [int]$count) {
  try {
    if (-not $output.stream) {
      if (-not $output.keepsAll) { Limit-Segments $output 2 }
      $segment = "$($output.file).$(1000000000000000 + $output.offset)"
      $output.stream = [IO.FileStream]::new($segment, 'Create', 'Write', 'ReadWrite, Delete', 1)
    }
    $output.stream.Write($bytes, 0, $count)
    if ($output.stream.Position -ge 2MB) { Close-Segment $output }
  } catch {
    # The disk is full. Make room for the end of the output, and let the command go on.
    Close-Segment $output
    Limit-Segments $output 0
    try { [IO.File]::WriteAllText("$($output.file)-lost", '') } catch {}
  }
  $output.offset += [long]$count
}

# Adds the first $count bytes to an output. One in memory starts again at 16 MiB.
function Add-Output([hashtable]$output, [byte[]]$bytes, [int]$count) {
  if ($output.file) { return Add-ToSegment $output $bytes $count }
  if (-not $output.stream) { return }
  if ($output.stream.Length + $count -gt 16MB) {
    $output.stream.SetLength(0)
    $output.isCut = $true
  }
  $output.stream.Write($bytes, 0, $count)
}

# Moves what the pipes have ready to their outputs, after waiting up to 20 ms for it. A pipe is a table with source,
# output and buffer. Returns whether any of them is still open.
function Copy-Pipes([object[]]$pipes) {
  $reads = foreach ($pipe in $pipes) {
    if (-not $pipe.read -and -not $pipe.hasEnded -and ((Test-Room $pipe.output) -or $pipe.spareReads-- -gt 0)) {
      $pipe.read = $pipe.source.ReadAsync($pipe.buffer, 0, $pipe.buffer.Length)
    }
    if ($pipe.read) { $pipe.read }
  }
  if ($reads) { $null = [Threading.Tasks.Task]::WaitAny([Threading.Tasks.Task[]]$reads, 20) }
  $isOpen = $false
  foreach ($pipe in $pipes) {
    if ($pipe.read -and $pipe.read.IsCompleted) {
      $count = [int]$pipe.read.Result
      $pipe.read = $null
      if ($count -gt 0) { Add-Output $pipe.output $pipe.buffer $count } else { $pipe.hasEnded = $true }
    }
    if (-not $pipe.hasEnded) { $isOpen = $true }
  }
  if ($isOpen -and -not $reads) { [Threading.Thread]::Sleep(20) }
  $isOpen
}

# Stores the rest of the output of a program that has ended. It waits only a second, because a background child may
# keep the pipes open. What that child prints later is discarded, so that it does not block.
function Complete-Pipes([object[]]$pipes) {
  $clock = [Diagnostics.Stopwatch]::StartNew()
  # What the program left in a pipe is stored even if the reader is behind.
  foreach ($pipe in $pipes) { $pipe.spareReads = 4 }
  while ((Copy-Pipes $pipes) -and $clock.ElapsedMilliseconds -lt 1000) {}
  foreach ($pipe in $pipes) { if (-not $pipe.hasEnded) { $null = $pipe.source.CopyToAsync([IO.Stream]::Null) } }
}
