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

// FOUR compares four places, and leaves a mask of 32 bits for each.
#define FOUR(from, result) \
	MOVOU   from, X0   \
	PSUBW   X6, X0     \
	PMADDWL X0, X0     \
	MOVO    X7, result \
	PCMPGTL X0, result

// SIXTEEN compares two cells, and leaves a bit for each place.
#define SIXTEEN(cells, result) \
	FOUR(0(cells), X1)  \
	FOUR(16(cells), X2) \
	FOUR(32(cells), X3) \
	FOUR(48(cells), X4) \
	PACKSSLW X2, X1     \
	PACKSSLW X4, X3     \
	PACKSSWB X3, X1     \
	PMOVMSKB X1, result

// func near(upper, lower *[2]places, at uint32, limit int32) uint32
TEXT ·near(SB), NOSPLIT, $0-28
	MOVQ   upper+0(FP), SI
	MOVQ   lower+8(FP), DI
	MOVL   at+16(FP), X6
	MOVL   limit+20(FP), X7
	PSHUFD $0, X6, X6
	PSHUFD $0, X7, X7
	SIXTEEN(SI, AX)
	SIXTEEN(DI, BX)
	SHLL   $16, BX
	ORL    BX, AX
	MOVL   AX, ret+24(FP)
	RET
