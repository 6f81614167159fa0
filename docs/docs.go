// Package docs gives the program the manual's page on rules, so that the two cannot differ.
package docs

import (
	_ "embed"
	"strings"
)

//go:embed rules.md
var rules string

// Page is one rule's section of rules.md.
type Page struct {
	ID      string
	Summary string // its first sentence
	Text    string // Markdown, without the heading
}

// Rules lists the pages in the manual's order.
func Rules() []Page {
	var pages []Page
	for _, section := range strings.Split(rules, "\n## ")[1:] {
		id, text, _ := strings.Cut(section, "\n\n")
		summary, _, _ := strings.Cut(text, ". ")
		pages = append(pages, Page{ID: id, Summary: summary + ".", Text: strings.TrimSpace(text)})
	}
	return pages
}

// Rule returns one rule's page.
func Rule(id string) (Page, bool) {
	for _, page := range Rules() {
		if strings.EqualFold(page.ID, id) {
			return page, true
		}
	}
	return Page{}, false
}

// AboutExamples says how to read the examples in a page.
func AboutExamples() string {
	introduction, _, _ := strings.Cut(rules, "\n## ")
	paragraphs := strings.Split(strings.TrimSpace(introduction), "\n\n")
	return paragraphs[len(paragraphs)-1]
}
