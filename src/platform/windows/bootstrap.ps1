# All that is on the command line. The rest comes as the first line of standard input.
try {
  $requests = [IO.StreamReader]::new([Console]::OpenStandardInput(), [Text.Encoding]::ASCII, $false, 65536)
  . ([ScriptBlock]::Create([Text.Encoding]::UTF8.GetString([Convert]::FromBase64String($requests.ReadLine()))))
} catch {
  [Console]::Error.WriteLine($_.Exception.Message)
  exit 1
}
