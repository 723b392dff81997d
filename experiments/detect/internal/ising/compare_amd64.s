//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// func comparePOPCNT(histories *history, i int32, row []link, safe *int32) (least int64, found int)
TEXT ·comparePOPCNT(SB), NOSPLIT, $0-64
	MOVQ  histories+0(FP), DI
	MOVL  i+8(FP), R8
	MOVQ  row_base+16(FP), SI
	MOVQ  row_len+24(FP), CX
	MOVQ  safe+40(FP), R9
	LEAQ  (R8)(R8*1), AX
	MOVQ  history_early(DI)(AX*8), R10
	MOVQ  history_late(DI)(AX*8), R11
	MOVQ  $const_noMatch, R12
	XORL  R13, R13
	TESTQ CX, CX
	JZ    done

link:
	MOVL    link_to(SI), AX
	LEAQ    (AX)(AX*1), DX
	MOVQ    history_early(DI)(DX*8), BX
	MOVQ    history_late(DI)(DX*8), DX
	XORQ    R10, BX
	XORQ    R11, DX
	POPCNTQ BX, BX
	POPCNTQ DX, DX
	ADDL    DX, BX
	MOVL    $const_records, DX
	SUBL    BX, DX
	CMPL    DX, BX
	CMOVLLT DX, BX                      // the dissent
	MOVL    AX, (R9)(R13*4)
	CMPL    AX, R8
	MOVL    $const_records, DX
	CMOVLLT BX, DX                      // a later node is never listed
	CMPL    DX, $(const_safeDissent+1)
	ADCQ    $0, R13
	SHLQ    $32, BX
	ORQ     AX, BX
	CMPQ    BX, R12
	CMOVQLT BX, R12
	ADDQ    $link__size, SI
	DECQ    CX
	JNZ     link

done:
	MOVQ R12, least+48(FP)
	MOVQ R13, found+56(FP)
	RET
