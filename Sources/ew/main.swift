import EWHost

runProgram()
