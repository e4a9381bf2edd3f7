//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// These pick a rotation's x, y, z and w (bytes 0, 2, 4 and 6) so that their products, summed in pairs, are
// 2xy, ww+yy, 2yz, ww+yy in one half and 2wz, xx+zz, 2wx, xx+zz in the other.
DATA factors<>+0(SB)/8, $0x0302070601000100
DATA factors<>+8(SB)/8, $0x0302070603020302
DATA factors<>+16(SB)/8, $0x0504010007060706
DATA factors<>+24(SB)/8, $0x0504010007060706
DATA factors<>+32(SB)/8, $0x0302070603020302
DATA factors<>+40(SB)/8, $0x0302070605040504
DATA factors<>+48(SB)/8, $0x0504010005040504
DATA factors<>+56(SB)/8, $0x0504010001000100
GLOBL factors<>(SB), RODATA, $64

DATA signs<>+0(SB)/8, $1.0
DATA signs<>+8(SB)/8, $1.0
DATA signs<>+16(SB)/8, $-1.0
DATA signs<>+24(SB)/8, $-1.0
GLOBL signs<>(SB), RODATA, $32

#define SPREAD(bits, x) \
	MOVL         bits, AX \
	VMOVD        AX, x    \
	VPBROADCASTD x, x

// func boundsAVX2(cylinders []cylinder, plants []Plant, box *[2][4]float32) (ok bool)
TEXT ·boundsAVX2(SB), NOSPLIT, $0-57
	MOVQ   cylinders_base+0(FP), DI
	MOVQ   plants_base+24(FP), SI
	MOVQ   plants_len+32(FP), CX
	SPREAD($0x7f800000, X7)         // low, from +Inf
	SPREAD($0xff800000, X8)         // high, from -Inf
	SPREAD($0x3f800000, X9)         // 1
	SPREAD($0x3f800008, X10)        // 1.000001
	SPREAD($0x3c23d70a, X11)        // the slack, 0.01
	SPREAD($0x7fffffff, X12)        // all but a sign
	VPXOR  Y13, Y13, Y13
	VPXOR  X14, X14, X14            // NaNs

next:
	// The sums are negated, since 32 bits hold -2³¹ but not 2³¹.
	VPBROADCASTQ Plant_Rotation(SI), Y0
	VPSHUFB      factors<>+32(SB), Y0, Y1
	VPSHUFB      factors<>+0(SB), Y0, Y0
	VPMADDWD     Y1, Y0, Y0
	VPSUBD       Y0, Y13, Y0
	VEXTRACTI128 $1, Y0, X1
	VCVTDQ2PD    X0, Y0
	VCVTDQ2PD    X1, Y1
	VMULPD       signs<>(SB), Y1, Y1
	VSUBPD       Y0, Y1, Y0
	VCVTPD2PSY   Y0, X0
	VPERMILPS    $0xff, X0, X1
	VDIVPS       X1, X9, X1
	VMULPS       X1, X0, X0               // up
	VMULPS       X0, X0, X1
	VSUBPS       X1, X10, X1
	VANDPS       X12, X1, X1
	VSQRTPS      X1, X1                   // across

	MOVWLZX      Plant_Shape(SI), AX
	IMUL3Q       $cylinder__size, AX, AX
	VBROADCASTSS Plant_Scale(SI), X5
	VBROADCASTSS cylinder_middle(DI)(AX*1), X2
	VBROADCASTSS cylinder_halfHeight(DI)(AX*1), X3
	VBROADCASTSS cylinder_radius(DI)(AX*1), X4
	VMULPS       X5, X2, X2
	VMULPS       X5, X3, X3
	VMULPS       X5, X4, X4
	VBROADCASTSS Plant_Stretch(SI), X5
	VMAXPS       X9, X5, X5
	VMULPS       X5, X4, X4

	VMULPS X0, X2, X2
	VADDPS Plant_Position(SI), X2, X2 // centre; the fourth lane is of no use
	VANDPS X12, X0, X0
	VMULPS X0, X3, X3
	VMULPS X1, X4, X4
	VADDPS X4, X3, X3
	VADDPS X11, X3, X3                // reach
	VSUBPS X3, X2, X0
	VADDPS X3, X2, X1
	VMINPS X0, X7, X7
	VMAXPS X1, X8, X8
	VCMPPS $3, X0, X1, X0
	VORPS  X0, X14, X14

	ADDQ $Plant__size, SI
	DECQ CX
	JNE  next

	MOVQ      box+48(FP), DI
	VMOVUPS   X7, (DI)
	VMOVUPS   X8, 16(DI)
	VMOVMSKPS X14, AX
	TESTL     $7, AX
	SETEQ     ok+56(FP)
	VZEROUPPER
	RET
