package randomir

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	definition = regexp.MustCompile(`(?ms)^define [^\n]*\{$.*?^\}`)
	comment    = regexp.MustCompile(`(?m)^\s*;.*\n`)
)

// Vary makes a few small edits to each function of a module, and drops those that isValid rejects. The result may
// have undefined behaviour.
func Vary(random *rand.Rand, module string, isValid func(module string) bool) string {
	module = comment.ReplaceAllString(module, "")
	spans := definition.FindAllStringIndex(module, -1)
	originals, edited := make([]string, len(spans)), make([]string, len(spans))
	for i, span := range spans {
		originals[i] = module[span[0]:span[1]]
		edited[i] = originals[i]
		for range 1 + random.IntN(2+strings.Count(originals[i], "\n")/12) {
			edited[i] = edit(random, edited[i])
		}
	}
	join := func(functions []string) string {
		text := module
		for i, span := range slices.Backward(spans) {
			text = text[:span[0]] + functions[i] + text[span[1]:]
		}
		return text
	}
	// Few edits are invalid, so halving finds them with few readings.
	var admit func(from, to int)
	admit = func(from, to int) {
		switch trial := slices.Concat(originals[:from], edited[from:to], originals[to:]); {
		case isValid(join(trial)):
			originals = trial
		case to-from > 1:
			admit(from, (from+to)/2)
			admit((from+to)/2, to)
		}
	}
	admit(0, len(spans))
	return join(originals)
}

// kin lists words that may stand for each other.
var kin = [][]string{
	{"add", "sub", "mul", "shl"}, {"and", "or", "xor"}, {"lshr", "ashr", "shl"}, {"udiv", "sdiv", "urem", "srem"},
	{"fadd", "fsub", "fmul", "fdiv"}, {"zext", "sext"}, {"uitofp", "sitofp"}, {"fptoui", "fptosi"},
	{"eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"},
	{"oeq", "one", "olt", "ole", "ogt", "oge", "ord", "ueq", "une", "uno", "ult", "ule", "ugt", "uge"},
	{"smin", "smax", "umin", "umax"}, {"sadd", "uadd", "ssub", "usub"}, {"smul", "umul"}, {"fshl", "fshr"}, {"ctlz", "cttz"},
	{"minnum", "maxnum", "minimum", "maximum"}, {"fabs", "floor", "ceil", "rint", "round", "sqrt"},
	{"true", "false"}, {"nsw", "nuw", ""}, {"nuw", "nsw", ""},
	{"exact", ""}, {"disjoint", ""}, {"nneg", ""}, {"inbounds", ""}, {"volatile", ""}, {"noalias", ""},
	{"fast", "nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc", ""},
	{"monotonic", "acquire", "release", "seq_cst"}, {"signext", "zeroext", ""},
}

// kinTypes are replaced throughout a function.
var kinTypes = [][]string{{"i8", "i16", "i24", "i32", "i64", "i128"}, {"half", "bfloat", "float", "double"}}

var (
	token    = regexp.MustCompile(`[-%@!#]?[\w.+]+`)
	twoWays  = regexp.MustCompile(`(?m)(label %[\w.]+), (label %[\w.]+)| ([-%\w.]+), ([-%\w.]+)$`)
	flagless = regexp.MustCompile(`= (add|sub|mul|shl|load|fadd|fsub|fmul|fdiv|fcmp) `)
)

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// edit changes one thing in a function.
func edit(random *rand.Rand, text string) string {
	const tries = 30
	body := strings.Index(text, "\n")
	for range tries {
		pattern := token
		if random.IntN(12) == 0 {
			pattern = pick(random, twoWays, flagless)
		}
		start := body + random.IntN(len(text)-body)
		start = body + strings.LastIndexAny(text[body:start+1], " \n")
		span := pattern.FindStringIndex(text[start:])
		if span == nil {
			continue
		}
		before, old, after := text[:start+span[0]], text[start+span[0]:start+span[1]], text[start+span[1]:]
		if strings.Count(before, `"`)%2 == 1 { // no reader could tell that inline assembly has become invalid
			continue
		}
		var edited string
		switch pattern {
		case twoWays:
			first, second, _ := strings.Cut(old, ",")
			edited = before + second + ", " + first + after
		case flagless:
			edited = before + old + flagFor(random, strings.Fields(old)[1]) + " " + after
		default:
			edited = editWord(random, before, old, after)
		}
		if edited != text {
			return edited
		}
	}
	return text
}

func flagFor(random *rand.Rand, op string) string {
	switch {
	case op == "load":
		return "volatile"
	case op[0] == 'f':
		return pick(random, "nnan", "ninf", "nsz", "contract", "fast")
	}
	return pick(random, "nsw", "nuw")
}

// editWord returns the text with another word in place of old, if it knows one.
func editWord(random *rand.Rand, before, old, after string) string {
	n, notInteger := strconv.ParseInt(old, 10, 64)
	x, notFloat := strconv.ParseFloat(old, 64)
	switch {
	case notInteger == nil && strings.HasSuffix(before, "align "):
		old = fmt.Sprint(pick(random, max(n/2, 1), 2*n))
	case notInteger == nil && (strings.HasSuffix(before, "addrspace(") || strings.HasPrefix(after, " x ")):
	case notInteger == nil:
		old = fmt.Sprint(pick(random, n+1, n-1, n+1, n-1, -n, 2*n, n/2, ^n, 0, 1, -1))
	case notFloat == nil && strings.Contains(old, "."):
		old = fmt.Sprintf("%.12e", pick(random, -x, 2*x, x/2, x+1, 0, 1))
	case old[0] == '%' && !strings.HasPrefix(after, " =") && !strings.HasSuffix(before, "label "):
		old = pick(random, append(namesLike(before, old), old)...)
	case strings.HasPrefix(old, "@llvm."):
		parts := strings.Split(old, ".")
		parts[1] = kinsman(random, kin, parts[1])
		old = strings.Join(parts, ".")
	case kinsman(random, kinTypes, old) != old && random.IntN(4) == 0:
		return retype(before+old+after, old, kinsman(random, kinTypes, old))
	default:
		old = kinsman(random, kin, old)
	}
	return before + old + after
}

func kinsman(random *rand.Rand, families [][]string, word string) string {
	for _, family := range families {
		if slices.Contains(family, word) {
			return pick(random, family...)
		}
	}
	return word
}

// namesLike returns the earlier operands that follow the same word as name does, which is most often their type.
func namesLike(before, name string) (names []string) {
	words := strings.Fields(strings.NewReplacer(",", " ", "(", " ", ")", " ").Replace(before))
	for i, w := range words[1:] {
		if w[0] == '%' && w != name && words[i] == words[len(words)-1] {
			names = append(names, w)
		}
	}
	return names
}

var typeSuffix = regexp.MustCompile(`(@llvm\.[a-z_.]+?)(\.(v\d+)?(i|f|bf)\d+)+\(`)

// retype replaces a type, and drops the suffixes of intrinsics, which the reader does not need.
func retype(text, old, new string) string {
	return token.ReplaceAllStringFunc(typeSuffix.ReplaceAllString(text, "$1("), func(w string) string {
		if w == old {
			return new
		}
		return w
	})
}
