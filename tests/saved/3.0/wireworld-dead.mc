[M2] (lifebatch)
#R WireWorld:P12,9
#G 41
1 0 0 2 0
1 0 1 0 0
1 3 0 0 0
1 3 3 0 0
2 2 1 4 3
3 0 5 0 0
4 0 0 6 0
