# The only script on PowerShell's command line. It reads the library from the first line of standard input, and
# runs it.
try {
  $requests = [IO.StreamReader]::new([Console]::OpenStandardInput(), [Text.Encoding]::ASCII, $false, 65536)
  . ([ScriptBlock]::Create([Text.Encoding]::UTF8.GetString([Convert]::FromBase64String($requests.ReadLine()))))
} catch {
  [Console]::Error.WriteLine($_.Exception.Message)
  exit 1
}
