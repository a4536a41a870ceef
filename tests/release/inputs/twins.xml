<dblp>
<article key="journals/jtoy/Oak10"><author>Al Oak</author><title>Letter from the editor.</title><year>2010</year><journal>J. Toy Syst.</journal><number>1</number></article>
<article key="journals/jtoy/Oak10a"><author>Al Oak</author><title>Letter from the editor.</title><year>2010</year><journal>J. Toy Syst.</journal><number>2</number></article>
</dblp>
