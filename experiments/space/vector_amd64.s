//go:build !purego

#include "textflag.h"

// Each byte of the subset chooses among eight candidates.
TEXT ·pickAVX2(SB), NOSPLIT, $0-48
	MOVQ pairs+0(FP), DI
	MOVQ first+8(FP), R8
	MOVQ second+16(FP), R9
	MOVQ chosen+24(FP), SI
	MOVQ vectors+32(FP), DX
	LEAQ ·packLanes(SB), R10
	XORL CX, CX

vector:
	MOVBLZX    (SI), AX
	VPMOVZXBD  (R10)(AX*8), Y0
	VPERMQ     $0xd8, Y0, Y0    // the order in which unpacking restores the lanes
	VPERMD     (R8), Y0, Y1
	VPERMD     (R9), Y0, Y2
	VPUNPCKLDQ Y2, Y1, Y3
	VPUNPCKHDQ Y2, Y1, Y4
	VMOVDQU    Y3, (DI)(CX*8)
	VMOVDQU    Y4, 32(DI)(CX*8)
	POPCNTL    AX, AX
	ADDQ       AX, CX
	ADDQ       $32, R8
	ADDQ       $32, R9
	INCQ       SI
	DECQ       DX
	JNE        vector

	MOVQ CX, count+40(FP)
	VZEROUPPER
	RET

TEXT ·refineCellsAVX2(SB), NOSPLIT, $0-32
	MOVQ         cells+0(FP), DI
	MOVQ         coordinates+8(FP), SI
	MOVQ         points+16(FP), DX
	MOVL         count+24(FP), AX
	VMOVD        AX, X14
	VPBROADCASTD X14, Y14
	MOVL         scale+28(FP), AX
	VMOVD        AX, X15
	VPBROADCASTD X15, Y15
	XORL         CX, CX

vector:
	VMOVDQU  (SI)(CX*4), Y0
	VPSRLQ   $32, Y0, Y1
	VPMULUDQ Y15, Y0, Y0       // even lanes
	VPMULUDQ Y15, Y1, Y1       // odd lanes
	VPSRLQ   $32, Y0, Y0
	VPBLENDD $0xaa, Y1, Y0, Y0 // the products' high halves
	VPMULLD  (DI)(CX*4), Y14, Y1
	VPADDD   Y0, Y1, Y1
	VMOVDQU  Y1, (DI)(CX*4)
	ADDQ     $8, CX
	CMPQ     CX, DX
	JLT      vector
	VZEROUPPER
	RET
