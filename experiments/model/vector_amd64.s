//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// HAS sets a bit of result for each range that holds its mark. Y2 has the mark in both halves of each lane, so one
// comparison gives first > mark in the low half and end > mark in the high half.
#define HAS(ranges, result) \
	VPCMPGTW  Y2, ranges, ranges; \
	VPSLLD    $16, ranges, Y1;    \
	VPANDN    ranges, Y1, Y1;     \
	VMOVMSKPS Y1, result

// BIN fills a vector with the bin of one lane, whose index is on the stack.
#define BIN(lane, to) \
	MOVL         (4*lane)(SP), AX; \
	VPBROADCASTQ (SI)(AX*8), to

#define FOUR_BINS(a, b, c, d, to) \
	BIN(a, to);                 \
	BIN(b, Y1);                 \
	VPBLENDD $0x0c, Y1, to, to; \
	BIN(c, Y1);                 \
	VPBLENDD $0x30, Y1, to, to; \
	BIN(d, Y1);                 \
	VPBLENDD $0xc0, Y1, to, to

// Eight candidates fill a byte of each subset.
TEXT ·lookUpAVX2(SB), NOSPLIT, $32-48
	MOVQ         t+0(FP), DI
	MOVQ         r2+8(FP), R8
	MOVQ         leading+16(FP), R9
	MOVQ         vectors+40(FP), DX
	MOVQ         chosen+24(FP), R10
	MOVQ         doubtful+32(FP), R11
	LEAQ         table_bins(DI), SI
	VBROADCASTSS table_binScale(DI), Y15
	MOVL         $const_lastBin, AX
	VMOVD        AX, X14
	VPBROADCASTD X14, Y14
	VPBROADCASTD table_likeFirst(DI), Y13
	VPBROADCASTD bin_sure(SI), Y11
	VPBROADCASTD bin_possible(SI), Y12
	XORL         CX, CX

vector:
	VMULPS       (R8), Y15, Y0
	VCVTTPS2DQ   Y0, Y0
	VPMINUD      Y14, Y0, Y0
	VPCMPGTD     Y0, Y13, Y1
	VMOVMSKPS    Y1, AX
	VMOVDQA      Y11, Y5
	VMOVDQA      Y12, Y6
	CMPL         AX, $0xff
	JEQ          compare              // all are like the first bin

	// Plain loads are faster than a gather. The order is that in which the shuffles restore the lanes.
	VMOVDQU Y0, (SP)
	FOUR_BINS(0, 1, 4, 5, Y3)
	FOUR_BINS(2, 3, 6, 7, Y4)
	VSHUFPS $0x88, Y4, Y3, Y5 // sure
	VSHUFPS $0xdd, Y4, Y3, Y6 // possible

compare:
	VMOVDQU (R9), Y2
	VPSRLD  $(32-const_markBits), Y2, Y2
	VPSLLD  $16, Y2, Y1
	VPOR    Y1, Y2, Y2
	HAS(Y5, AX)
	HAS(Y6, BX)
	ANDNL   BX, AX, BX
	MOVB    AX, (R10)(CX*1)
	MOVB    BX, (R11)(CX*1)

	ADDQ $32, R8
	ADDQ $32, R9
	INCQ CX
	CMPQ CX, DX
	JLT  vector
	VZEROUPPER
	RET
