//go:build !purego

#include "textflag.h"

// func orShifted(low, high, masks []uint64, shift uint)
TEXT ·orShifted(SB), NOSPLIT, $0-80
	MOVQ low_base+0(FP), DI
	MOVQ high_base+24(FP), DX
	MOVQ masks_base+48(FP), SI
	MOVQ masks_len+56(FP), CX
	MOVQ shift+72(FP), AX
	MOVQ AX, X4
	NEGQ AX
	ADDQ $64, AX
	MOVQ AX, X5 // a shift by 64 gives 0, as in Go
	JMP  test

pair:
	MOVOU (SI)(CX*8), X0
	MOVO  X0, X1
	PSLLQ X4, X0
	PSRLQ X5, X1
	MOVOU (DI)(CX*8), X2
	MOVOU (DX)(CX*8), X3
	POR   X2, X0
	POR   X3, X1
	MOVOU X0, (DI)(CX*8)
	MOVOU X1, (DX)(CX*8)

test:
	SUBQ $2, CX
	JGE  pair
	RET
