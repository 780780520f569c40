& {
  $shims = {{shims}}
  $separator = [IO.Path]::PathSeparator
  $env:PATH = (@($shims) + @($env:PATH -split $separator | Where-Object { $_ -cne $shims })) -join $separator
}

Register-ArgumentCompleter -Native -CommandName ccp -ScriptBlock {
  param($word, $command, $cursor)
  $length = $cursor - $command.Extent.StartOffset
  ccp __complete $command.Extent.Text.PadRight($length).Substring(0, $length)
}
