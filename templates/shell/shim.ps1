# {{mark}}. PowerShell takes this before the batch file, through which cmd would read the arguments again.
using namespace System.Management.Automation.Language

# A script gets its arguments as values, and without `--`. So they are set beside the words that were typed.
$call = [Parser]::ParseInput((Get-PSCallStack)[1].Position.Text, [ref]$null, [ref]$null).FindAll({ $args[0] -is [CommandAst] }, $false) |
  Where-Object { $_.CommandElements[0].Extent.Text -match '{{name}}(\.ps1)?\W?$' } | Select-Object -First 1
$words = [Collections.Generic.List[string]]::new()
$at = 0
foreach ($typed in @($call.CommandElements | Select-Object -Skip 1)) {
  if ($typed.Splatted) { break }
  if ($typed -is [CommandParameterAst] -and $typed.Extent.Text -eq '--' -and $call.CommandElements.IndexOf($typed) -eq $call.CommandElements.Extent.Text.IndexOf('--')) { $words.Add('--'); continue }
  $value = $args[$at++]
  if ($typed -is [CommandParameterAst] -and $typed.Argument) { $words.Add($value + ($args[$at++] -join ',')) }
  elseif ($typed -is [ArrayLiteralAst]) { $words.Add($value -join ',') }
  elseif ($typed -is [ConstantExpressionAst] -and $value -isnot [string]) { $words.Add($typed.Extent.Text) }
  else { foreach ($part in $value) { $words.Add($part) } }
}
for (; $at -lt $args.Count; $at++) { foreach ($part in $args[$at]) { $words.Add($part) } }

$node = {{node}}
if (-not [IO.File]::Exists($node)) { $node = 'node' }
$nodeOptions = $env:NODE_OPTIONS
try {
  # Older PowerShells lose quotes and empty arguments on a command line.
  $env:CCP_ARGUMENTS = ConvertTo-Json -Compress -InputObject $words.ToArray()
  $env:CCP_NODE_OPTIONS, $env:NODE_OPTIONS = $nodeOptions, $null
  if ($MyInvocation.ExpectingInput) { $input | & $node "$PSScriptRoot/{{name}}.mjs" } else { & $node "$PSScriptRoot/{{name}}.mjs" }
} finally {
  $env:CCP_ARGUMENTS, $env:CCP_NODE_OPTIONS, $env:NODE_OPTIONS = $null, $null, $nodeOptions
}
exit $LASTEXITCODE
