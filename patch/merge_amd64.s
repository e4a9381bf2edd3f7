//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// TURN rotates the vector in X0, adding in the same order as pose.turn.
#define TURN \
	PSHUFD $0x55, X0, X1 \
	PSHUFD $0xaa, X0, X2 \
	PSHUFD $0x00, X0, X0 \
	MULPS  X8, X0        \
	MULPS  X9, X1        \
	MULPS  X10, X2       \
	ADDPS  X1, X0        \
	ADDPS  X2, X0

#define SPLAT(value, register) \
	MOVL   $value, AX   \
	MOVQ   AX, register \
	PSHUFD $0, register, register

// func place(dst []Vertex, src []ShapeVertex, o *pose)
TEXT ·place(SB), NOSPLIT, $0-56
	MOVQ   dst_base+0(FP), DI
	MOVQ   src_base+24(FP), SI
	MOVQ   src_len+32(FP), CX
	MOVQ   o+48(FP), DX
	TESTQ  CX, CX
	JZ     done
	MOVUPS pose_axes(DX), X8
	MOVUPS pose_axes+16(DX), X9
	MOVUPS pose_axes+32(DX), X10
	MOVUPS pose_scale(DX), X11
	MOVUPS pose_position(DX), X12
	MOVUPS pose_tail(DX), X13
	MOVL   pose_seed(DX), BX
	SPLAT(0x3f7ef9db, X4) // 0.996
	SPLAT(0x43804000, X5) // 256.5
	SPLAT(0xff, X6)
	PCMPEQL X7, X7
	PSRLO   $4, X7 // keeps x, y and z: the normal behind them would be a slow denormal

vertex:
	MOVUPS ShapeVertex_Position(SI), X0
	ANDPS  X7, X0
	MULPS  X11, X0
	TURN
	ADDPS  X12, X0
	MOVUPS X0, Vertex_Position(DI)

	MOVL      ShapeVertex_Normal(SI), X0
	PUNPCKLBW X0, X0
	PUNPCKLWL X0, X0
	PSRAL     $24, X0
	CVTPL2PS  X0, X0
	TURN
	MULPS     X4, X0
	ADDPS     X5, X0
	CVTTPS2PL X0, X0
	PAND      X6, X0
	PACKSSLW  X0, X0
	PACKUSWB  X0, X0
	MOVL      X0, AX
	ORL       BX, AX // the fourth byte is 256 & 0xff, which leaves room for the seed
	MOVL      AX, Vertex_Normal(DI)

	MOVQ   ShapeVertex_UV(SI), AX // and Tint
	MOVQ   AX, Vertex_UV(DI)
	MOVUPS X13, Vertex_Color(DI)

	ADDQ $ShapeVertex__size, SI
	ADDQ $Vertex__size, DI
	DECQ CX
	JNZ  vertex

done:
	RET
