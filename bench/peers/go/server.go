// The counterpart of bench/shapes/programs/server.hpp.

package main

type page struct{ title, content string }

type cartItem struct {
	session *userSession
	page    *page
}

type userSession struct {
	cart       []*cartItem
	lastUpdate *httpRequest
	token      string
	user       int
}

type httpHeader struct{ name, value string }

type httpResponse struct {
	request *httpRequest
	body    string
}

type httpRequest struct {
	headers  []*httpHeader
	session  *userSession
	response *httpResponse
}

type server struct {
	*stage
	sessions             map[int]*userSession
	cache                map[int]*page
	cachedKeys           []int
	userCount, missCount int
}

func (s *server) readText(minLength, maxLength int) string {
	return s.makeText(minLength + s.below(maxLength-minLength))
}

func (s *server) openSession(user int) *userSession {
	found := s.sessions[user]
	if found == nil {
		s.countAllocation()
		found = &userSession{user: user, token: s.readText(32, 48)}
		s.sessions[user] = found
	}
	return found
}

func (s *server) fetchPage(key int) *page {
	if found := s.cache[key]; found != nil {
		return found
	}
	oldestKey := &s.cachedKeys[s.missCount%len(s.cachedKeys)]
	s.missCount++
	if len(s.cache) == len(s.cachedKeys) {
		delete(s.cache, *oldestKey)
	}
	*oldestKey = key
	s.countAllocation()
	p := &page{s.readText(8, 64), s.readText(128, 1_024)}
	s.cache[key] = p
	return p
}

func (s *server) receiveRequest() *httpRequest {
	s.countAllocation()
	r := &httpRequest{}
	for range 2 + s.below(5) {
		s.countAllocation()
		r.headers = append(r.headers, &httpHeader{s.readText(4, 16), s.readText(8, 64)})
	}
	r.session = s.openSession(s.below(s.userCount))
	return r
}

func (s *server) handleRequest(r *httpRequest) {
	for _, header := range r.headers {
		s.addText(header.value)
	}
	p := s.fetchPage(s.below(1 + s.below(2*len(s.cachedKeys))))
	s.countAllocation()
	r.response = &httpResponse{r, s.joinTexts(r.session.token, p.content)}
	s.addText(r.response.body)

	if action := s.below(16); action == 0 {
		delete(s.sessions, r.session.user)
	} else if action < 4 {
		s.countAllocation()
		r.session.cart = append(r.session.cart, &cartItem{r.session, p})
		if action == 1 {
			r.session.lastUpdate = r
		}
	}
}

func runServer(base *stage) {
	base.countAllocation()
	s := &server{
		stage:      base,
		sessions:   map[int]*userSession{},
		cache:      map[int]*page{},
		cachedKeys: table[int](base.scaled(20_000)),
		userCount:  base.scaled(30_000),
	}
	deferred := table[*httpRequest](s.scaled(2_000))
	s.startClock()
	for range s.scaled(350_000) {
		r := s.receiveRequest()
		if s.below(8) == 0 {
			index := s.below(len(deferred))
			r, deferred[index] = deferred[index], r
		}
		if r != nil {
			s.handleRequest(r)
		}
	}
	s.stop()
	for user := range s.userCount {
		found := s.sessions[user]
		if found == nil {
			continue
		}
		s.addText(found.token)
		for _, item := range found.cart {
			s.addText(item.page.content)
		}
		if found.lastUpdate != nil {
			s.addText(found.lastUpdate.response.body)
		}
	}
}
