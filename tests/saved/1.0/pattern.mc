[M2] (lifebatch)
#R B36/S23
#G 41
#C Name: Glider
#C Author: Richard Guy
..*$***$
$$$$$$$.*$
4 0 2 0 1
