package agent

import (
	"regexp"
	"strings"
	"time"
)

// ContextOverflow matches the words in which providers say that a request is too long.
var ContextOverflow = regexp.MustCompile(`(?i)context.(length|window|limit)|(prompt|input) is too long|too many tokens|max_prompt_tokens|token count.*exceeds`)

var (
	tryAgain     = regexp.MustCompile(`(?i)(?:in|after|wait) ((?:\d+(?:\.\d+)? ?(?:ms|s|m|h)(?:ec(?:ond)?s?|in(?:ute)?s?|ours?)? ?)+)\b`)
	unitRest     = regexp.MustCompile(`ec(ond)?s?|in(ute)?s?|ours?| `)
	resetsOnDate = regexp.MustCompile(`reset on (\w+ \d+, \d{4} at \d+:\d\d [AP]M)`)
)

// AdvisedWait reads a time such as "try again in 2 hours 30 minutes" from a rate limit's message. It is zero if there is none.
func AdvisedWait(message string) time.Duration {
	// For a wait of a day or more, Copilot names the minute on this machine's clock.
	if match := resetsOnDate.FindStringSubmatch(message); match != nil {
		if resets, err := time.ParseInLocation("January 2, 2006 at 3:04 PM", match[1], time.Local); err == nil {
			return max(time.Until(resets), 0)
		}
	}
	match := tryAgain.FindStringSubmatch(message)
	if match == nil {
		return 0
	}
	compact := unitRest.ReplaceAllString(strings.ToLower(match[1]), "")
	wait, _ := time.ParseDuration(compact) // too large a number is no advice
	return wait
}
